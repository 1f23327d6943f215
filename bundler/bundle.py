"""Builds the bundle: files named by their content and stored compressed, and a manifest of them."""

import gzip
import hashlib
import json
import os
import tempfile
from pathlib import Path

from bundler.tools import ROOT, cached, digest, javascript_packages, node, python_packages, run

BUNDLE = ROOT / "server" / "deadheat_server" / "web" / "bundle"
MANIFEST = BUNDLE / "manifest.json"

_HERE = ROOT / "bundler"
_CLIENT = ROOT / "client" / "deadheat_client"
_PINS = [ROOT / "package-lock.json", ROOT / "requirements" / "browser.txt"]
_FONTS = {f"{weight.lower()}.ttf": f"JetBrainsMono-{weight}.ttf" for weight in ("Regular", "Bold")}
_RUNTIME = ("pyodide.js", "pyodide.wasm", "memory.bin")
_PACKED = ("stdlib.zip", "msgpack.wasm", "msgspec.wasm", "stdlib.bin", "packages.bin")
_DOWNLOADS = (*_RUNTIME, *_PACKED, "unpacker.js")
"""What app.js fetches for itself."""
_SELDOM_CHANGED = (*_RUNTIME, "stdlib.bin", "msgpack.wasm", "msgspec.wasm", *_FONTS)


def sources_digest() -> str:
    page = [file for kind in ("*.ts", "*.js", "*.css") for file in _files(_CLIENT, kind)]
    return digest(*_python_sources(), *page, *_files(_HERE, "*.mjs"))


def is_fresh() -> bool:
    return MANIFEST.exists() and json.loads(MANIFEST.read_bytes()).get("sources") == sources_digest()


def build() -> None:
    """Bring the bundle up to date. The first build takes a minute, and one after an edit a few seconds."""
    if is_fresh():
        return
    sources, runtime = sources_digest(), _runtime()
    BUNDLE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        _in_pyodide("pack our Python", "pack", runtime / "stdlib.zip", scratch)
        contents = {name: runtime / name for name in _RUNTIME}
        contents |= {name: scratch / name for name in _PACKED}
        contents |= {name: _CLIENT / "presentation" / "fonts" / file for name, file in _FONTS.items()}
        contents["unpacker.js"] = _CLIENT / "browser" / "page" / "unpacker.js"
        files = {name: _publish(name, path) for name, path in contents.items()}
        downloads = {name: {"name": files[name], "bytes": contents[name].stat().st_size} for name in _DOWNLOADS}
        _node("compile the page", "page.mjs", scratch, json.dumps({"files": files, "downloads": downloads}))
        files |= {name: _publish(name, scratch / name) for name in ("app.js", "app.css")}
    _write(MANIFEST, json.dumps({"files": files, "sources": sources}, indent=2).encode())
    for stored in (*BUNDLE.glob("*.gz"), *BUNDLE.glob("*.br")):
        if stored.stem not in files.values():
            stored.unlink(missing_ok=True)


def _files(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.rglob(pattern), key=Path.as_posix)


def _python_sources() -> list[Path]:
    client = [file for file in _files(_CLIENT, "*.py") if _CLIENT / "window" not in file.parents]
    return [*_PINS, *_files(_HERE, "*.py"), *_files(ROOT / "protocol", "*.py"), *client]


def _runtime() -> Path:
    """Pyodide's own files, with the whole standard library compiled."""
    pyodide = javascript_packages() / "node_modules" / "pyodide"

    def make(folder: Path) -> None:
        _node("trim Pyodide", "runtime.mjs", folder, *_files(python_packages(), "*.so"))
        _in_pyodide("compile the standard library", "compile-stdlib", pyodide / "python_stdlib.zip", folder)

    return cached("runtime", [*_PINS, *_files(_HERE, "*.mjs"), _HERE / "packing.py"], make)


def _in_pyodide(purpose: str, step: str, stdlib: Path, output: Path) -> None:
    _node(purpose, "in_pyodide.mjs", output, step, stdlib, python_packages())


def _node(purpose: str, script: str, *arguments: str | Path) -> None:
    run(purpose, node(), _HERE / script, javascript_packages(), *arguments)


def _publish(name: str, source: Path) -> str:
    content = source.read_bytes()
    hashed = name.replace(".", f".{hashlib.sha256(content).hexdigest()[:12]}.")
    if not (stored := BUNDLE / f"{hashed}.gz").exists():
        _write(stored, gzip.compress(content, mtime=0))
    if not (stored := BUNDLE / f"{hashed}.br").exists():
        _write(stored, _brotli(name, source))
    return hashed


def _brotli(name: str, source: Path) -> bytes:
    """The best quality takes seconds for each megabyte, so it is for files that an edit seldom changes."""

    def make(folder: Path) -> None:
        _node(f"compress {name}", "brotli.mjs", source, folder / name, "11" if name in _SELDOM_CHANGED else "9")

    if name in _SELDOM_CHANGED:
        return (cached(f"brotli-{name}", [source], make) / name).read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        make(Path(folder))
        return Path(folder, name).read_bytes()


def _write(path: Path, content: bytes) -> None:
    """A server that reads the file meanwhile sees the old one or the new."""
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)
