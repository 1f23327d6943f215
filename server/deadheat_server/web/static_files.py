"""The files that never change under one name: the pages' own, and the bundle that plays in a browser.

They are read once, off the loop, and then served from memory.
"""

import asyncio
import gzip
import json
import logging
import re
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from deadheat_protocol import languages, palette
from deadheat_server.web.answers import Page, answer, not_found
from deadheat_server.web.request import Request
from deadheat_server.web.routing import Routes

STATIC = Path(__file__).with_name("static")
BUNDLE = Path(__file__).with_name("bundle")
"""The folder of the browser client's bundle. The package's build makes it, unless it could not fetch what it needs."""

_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mo": "application/octet-stream",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
    ".wasm": "application/wasm",
    ".woff2": "font/woff2",
    ".zip": "application/zip",
}
_FOR_GOOD = "max-age=31536000, immutable"
_TAKES_GZIP, _TAKES_BROTLI = (
    re.compile(rf"\b{coding}\b(?!\s*;\s*q=0(\.0*)?\s*(,|\Z))", re.IGNORECASE) for coding in ("gzip", "br")
)
_COLOURS = ("black", "navy", "panel", "line", "muted", "text", "green", "cyan", "gold", "red", "magenta", "orange")


class _File:
    def __init__(self, name: str, compressed: bytes, cache: str = _FOR_GOOD, brotli: Path | None = None) -> None:
        self.content_type = _CONTENT_TYPES.get(Path(name).suffix, "application/octet-stream")
        self.compressed, self.cache = compressed, cache
        self.brotli = brotli.read_bytes() if brotli and brotli.exists() else b""
        self.digest = sha256(compressed).hexdigest()[:10]

    @cached_property
    def plain(self) -> asyncio.Future[bytes]:
        """The file without compression, for the rare client that does not accept gzip."""
        return asyncio.ensure_future(asyncio.to_thread(gzip.decompress, self.compressed))


class _Folder(Struct):
    files: dict[str, _File] = {}
    links: dict[str, str] = {}
    """By a static file's plain name, such as `app.js`, its link below the site's root."""


class StaticFiles:
    def __init__(self, routes: Routes, feature_folders: Sequence[Path]) -> None:
        self._folders = [STATIC, *(folder / "static" for folder in feature_folders)]
        self._static, self._bundle = _Folder(), _Folder()
        self._reading = asyncio.Lock()
        routes.get("/static/{name}")(self._static_file)
        routes.get("/bundle/{name}")(self._bundle_file)
        routes.get("/service-worker.js")(self._service_worker)

    async def links(self) -> dict[str, str]:
        """By a static file's plain name, a link that changes when its content does. Without a bundle, `app.js` has
        none.
        """
        await self._read()
        return self._static.links | self._bundle.links

    async def _static_file(self, request: Request, name: str) -> Page:
        await self._read()
        file = self._static.files.get(name)
        # A cache must not keep today's file for good under the link of another version.
        return await _answer(request, file, is_current=bool(file and request.text("v") == file.digest))

    async def _bundle_file(self, request: Request, name: str) -> Page:
        await self._read()
        return await _answer(request, self._bundle.files.get(name))

    async def _service_worker(self, request: Request) -> Page:
        """A service worker serves only the pages below its own folder, so this one is at the site's root."""
        await self._read()
        return await _answer(
            request, _File("worker.js", self._static.files["service-worker.js"].compressed, "no-cache")
        )

    async def _read(self) -> None:
        async with self._reading:
            if not self._static.files:
                self._static = await asyncio.to_thread(_read_static, self._folders)
            # Look for a missing bundle again at each request, so that building it needs no restart.
            if not self._bundle.files:
                self._bundle = await asyncio.to_thread(_read_bundle)


async def _answer(request: Request, file: _File | None, *, is_current: bool = True) -> Page:
    if file is None:
        raise not_found("there is no such file; reload the page")
    tag, cache, accepted = (
        f'W/"{file.digest}"',
        file.cache if is_current else "no-store",
        request.header("accept-encoding"),
    )
    if tag in request.header("if-none-match"):
        page = answer(file.content_type, b"", 304, cache=cache)
    elif file.brotli and _TAKES_BROTLI.search(accepted):
        page = answer(file.content_type, file.brotli, cache=cache).with_headers(("Content-Encoding", "br"))
    elif _TAKES_GZIP.search(accepted):
        page = answer(file.content_type, file.compressed, cache=cache).with_headers(("Content-Encoding", "gzip"))
    else:
        page = answer(file.content_type, await asyncio.shield(file.plain), cache=cache)
    return page.with_headers(("ETag", tag), ("Vary", "Accept-Encoding"))


def _read_static(folders: Sequence[Path]) -> _Folder:
    paths = (path for folder in folders for path in folder.glob("*") if path.suffix in _CONTENT_TYPES)
    bodies = {path.name: path.read_bytes() for path in (*paths, *languages.FOLDER.glob("*.mo"))}
    bodies["style.css"] += _palette_css().encode()
    files = {name: _File(name, gzip.compress(body, mtime=0)) for name, body in bodies.items()}
    return _Folder(files, {name: f"/static/{name}?v={file.digest}" for name, file in files.items()})


def _read_bundle() -> _Folder:
    if not (BUNDLE / "manifest.json").exists():
        return _Folder()
    try:
        manifest = (BUNDLE / "manifest.json").read_bytes()
        names: dict[str, str] = json.loads(manifest)["files"]
        files = {
            name.lower(): _File(name, (BUNDLE / f"{name}.gz").read_bytes(), brotli=BUNDLE / f"{name}.br")
            for name in names.values()
        }
    except (OSError, ValueError, KeyError) as error:
        logging.getLogger(__name__).warning("the browser's bundle is damaged (%s); run python scripts/bundle", error)
        return _Folder()
    files["manifest.json"] = _File("manifest.json", gzip.compress(manifest, mtime=0), "no-cache")
    return _Folder(files, {plain: f"/bundle/{name}" for plain, name in names.items()})


def _palette_css() -> str:
    variables = "".join(f"--{name}: rgb{getattr(palette, name.upper())}; " for name in _COLOURS)
    seats = "".join(f".seat-{seat} {{ --accent: rgb{colour}; }}\n" for seat, colour in enumerate(palette.SEAT_COLOURS))
    return f"\n:root {{ {variables}}}\n{seats}"
