"""The page that a code's link opens, and the cookie with which a browser replaces a key that it has lost."""

import secrets
from collections.abc import Callable
from functools import partial

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec.structs import replace

from deadheat_protocol.features.accounts import cookie_statement
from deadheat_protocol.wire.login import player_id
from deadheat_server.clock import now_ms
from deadheat_server.core.lobby.keys import DEVICES, Device, Devices, place_key
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import AddressBuckets
from deadheat_server.documents import DocumentKind
from deadheat_server.features.accounts.devices import (
    digest,
    point_key,
    with_device_changed,
    with_key_replaced,
)
from deadheat_server.gateway.origins import from_own_page
from deadheat_server.runtime.steps import run_steps
from deadheat_server.web.answers import Page, RouteError, bad_parameter, json_answer
from deadheat_server.web.request import ID, Request
from deadheat_server.web.site import Site

_COOKIE_S = 400 * 86_400
"""The longest that browsers keep a cookie."""
_COOKIE_NAME = DocumentKind("cookie-name", str, "")
_SECURE_MARK = "secure."
"""How the secret of a cookie that was set under HTTPS begins. It is hashed with the rest, so nobody can add it."""
_REQUESTS, _REQUESTS_MS = 600, 60_000
"""Enough for a hall full of phones behind one address."""

# In each of these the first match counts, since a user agent also names those that it imitates.
_BROWSERS = {
    "Edg": "Edge",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrom": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "CrOS": "ChromeOS",
    "Windows": "Windows",
    "Mac": "macOS",
    "Linux": "Linux",
}


def add_routes(site: Site, lobby: Lobby) -> None:
    @site.routes.get("/link")
    async def link(request: Request) -> Page:
        return await site.render("link", request)

    site.routes.post("/api/device")(_Cookies(site, lobby).post)


class _Cookies:
    def __init__(self, site: Site, lobby: Lobby) -> None:
        self._site, self._store, self._lobby = site, site.store, lobby
        self._rates = AddressBuckets(_REQUESTS, _REQUESTS_MS)
        self._name = ""

    async def post(self, request: Request) -> Page:
        """Give a player's key a new cookie. A key that is new here first takes the place of its cookie's device."""
        origin = request.header("origin")
        # SameSite does not keep out a page on another port of this host, so the origin must be this server's own.
        if not origin or not from_own_page(request, self._site.settings.public_url, None):
            raise RouteError(403, "foreign_page", "only this server's own page may use its cookie")
        if not self._rates.take(request.address, now_ms()):
            raise RouteError(429, "rate", "too many requests came from this address; wait a minute")
        key_id, secure, name = _signed_key(request), origin.startswith("https:"), await self._cookie_name()
        placed = await run_steps(self._store, place_key(key_id))
        if placed.retired:
            return json_answer({"player": None})
        owner: str | None = placed.player_id
        if owner == key_id and await self._store.player(key_id) is None:
            owner = await self._restore(_cookie(request, name), key_id)
        if owner is None:
            return json_answer({"player": None})
        secret, label = (
            (_SECURE_MARK if secure else "") + secrets.token_urlsafe(24),
            _label(request.header("user-agent")),
        )

        def renewed(device: Device) -> Device:
            return replace(device, cookie=digest(secret), label=label or device.label)

        await self._edit(owner, partial(with_device_changed, owner, key_id, renewed))
        flags = f"Path={self._site.root}/api/device; Max-Age={_COOKIE_S}; HttpOnly; SameSite=Strict"
        cookie = f"{name}={owner}.{secret}; {flags}{'; Secure' if secure else ''}"
        return json_answer({"player": owner}).with_headers(("Set-Cookie", cookie))

    async def _restore(self, cookie: str, key_id: str) -> str | None:
        owner, _, secret = cookie.partition(".")
        if not ID.fullmatch(owner):
            return None
        # Over plain HTTP the cookie also reaches every other port of this host, and whoever is on the network.
        # What counts is how the cookie was set, since whoever has taken it can send any `Origin`.
        if not secret.startswith(_SECURE_MARK) and (await self._store.moderation()).is_moderator(owner):
            return None
        if not (await self._edit(owner, partial(with_key_replaced, digest(secret), key_id))).has(owner, key_id):
            return None
        await run_steps(self._store, point_key(key_id, owner))
        return owner

    async def _edit(self, owner: str, edit: Callable[[Devices], Devices]) -> Devices:
        (data,) = await self._store.change_documents([DEVICES.change(owner, edit)])
        self._lobby.documents.note_stored(owner, DEVICES.name, data, now_ms())
        return DEVICES.read(data)

    async def _cookie_name(self) -> str:
        """A name of this store's own, since every port of a host shares cookies. A backup keeps it."""
        if not self._name:
            drawn = f"deadheat-{secrets.token_hex(4)}"
            change = _COOKIE_NAME.change("server/accounts", lambda name: name or drawn)
            self._name = _COOKIE_NAME.read((await self._store.change_documents([change]))[0])
        return self._name


def _signed_key(request: Request) -> str:
    form = request.form()
    try:
        key, signature = bytes.fromhex(form.get("key", "")), bytes.fromhex(form.get("signature", ""))
        Ed25519PublicKey.from_public_bytes(key).verify(signature, cookie_statement(key))
    except (InvalidSignature, ValueError):
        raise bad_parameter("give a key and its signature, both in hexadecimal") from None
    return player_id(key)


def _cookie(request: Request, name: str) -> str:
    # `http.cookies` would drop every cookie if another program on this host had set one that it cannot parse.
    pairs = (pair.strip().partition("=") for pair in request.header("cookie").split(";"))
    return next((value for each, _, value in pairs if each == name), "")


def _label(user_agent: str) -> str:
    found = (next((name for mark, name in names.items() if mark in user_agent), "") for names in (_BROWSERS, _SYSTEMS))
    return ", ".join(filter(None, found))
