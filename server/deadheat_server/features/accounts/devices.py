"""Changes to a player's devices and codes. Each is decided by one atomic edit, so a code works once in any race."""

from collections.abc import Callable
from functools import partial
from hashlib import sha256

from msgspec.structs import replace

from deadheat_protocol.features.accounts import LINK_CODE_S, MOST_DEVICES, MOST_EARLIER, CodeKind, kind_of
from deadheat_protocol.language import sentence
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.keys import DEVICES, KEY, Code, Device, Devices, Key, Steps, key_owner, read
from deadheat_server.documents import DocumentKind

CODE_PLAYER = DocumentKind("player", str, "")
"""Whose a code is. It only says where to look: the player's own document decides whether the code works."""

_WRONG = sentence("That code is wrong, has been used, or has been replaced by a newer one.")
_EXPIRED = sentence("That code has expired. Ask for a new one on your other device.")
_EXPLAINED_S = 86_400
"""How long an expired code is still told apart from a wrong one."""


def digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def code_owner(code_digest: str) -> str:
    return f"codes/{code_digest}"


def edit_devices(player_id: str, edit: Callable[[Devices], Devices]) -> Steps[Devices]:
    return DEVICES.read((yield DEVICES.change(player_id, edit)))


def issue(player_id: str, code: str, made_by: str, now_s: int) -> Steps[None]:
    """Store a code in place of the last of its kind. If no device made it, every device is to be told."""
    kind = kind_of(code)
    made = Code(digest(code), made_by, now_s + LINK_CODE_S if kind == "link" else None)

    def add(devices: Devices) -> Devices:
        if not made_by:
            devices = replace(devices, listed=tuple(replace(each, untold_s=now_s) for each in devices.of(player_id)))
        elif not devices.has(player_id, made_by):
            return devices
        return replace(devices, codes=devices.codes | {kind: made})

    before = yield from read(DEVICES, player_id)
    yield CODE_PLAYER.change(code_owner(made.digest), lambda _: player_id, made.expires_s and now_s + _EXPLAINED_S)
    yield from edit_devices(player_id, add)
    if replaced := before.codes.get(kind):
        yield CODE_PLAYER.change(code_owner(replaced.digest), lambda _: "")


def player_of_code(code: str, key_id: str, now_s: int) -> Steps[str]:
    """The player whose code this is, if it can still be used."""
    player_id = yield from read(CODE_PLAYER, code_owner(digest(code)))
    devices = (yield from read(DEVICES, player_id)) if player_id else Devices()
    if any((device.key, device.added_by) == (key_id, digest(code)) for device in devices.listed):
        return player_id
    stored = devices.codes.get(kind_of(code))
    if stored is None or stored.digest != digest(code):
        raise RefusedError("wrong_code", _WRONG)
    if stored.expires_s is not None and now_s >= stored.expires_s:
        raise RefusedError("expired_code", _EXPIRED)
    if kind_of(code) == "link" and len(devices.listed) >= MOST_DEVICES:
        text = sentence("A player can have at most {most} devices. Remove one first.", most=MOST_DEVICES)
        raise RefusedError("too_many_devices", text)
    return player_id


def redeem(player_id: str, code: str, device: Device) -> Steps[None]:
    """Spend a code on adding a device."""
    device = replace(device, added_by=digest(code))
    devices = yield from edit_devices(player_id, partial(_redeemed, player_id, kind_of(code), digest(code), device))
    if not devices.has(player_id, device.key):
        raise RefusedError("wrong_code", _WRONG)


def _redeemed(player_id: str, kind: CodeKind, code_digest: str, device: Device, devices: Devices) -> Devices:
    stored = devices.codes.get(kind)
    if stored is None or stored.digest != code_digest:
        return devices
    # The oldest device makes way if the list is full, since someone who needs recovery cannot remove one.
    others = [each for each in devices.of(player_id) if each.key != device.key]
    codes = {each: code for each, code in devices.codes.items() if each != kind}
    return Devices((*others, device)[-MOST_DEVICES:], codes)


def point_key(key_id: str, player_id: str, leaving: str | None = None) -> Steps[None]:
    """Make a key play a player. It can go back to `leaving`."""

    def point(key: Key) -> Key:
        earlier = dict.fromkeys(each for each in (leaving, *key.earlier) if each and each != player_id)
        return replace(key, player=player_id, earlier=tuple(earlier)[:MOST_EARLIER])

    yield KEY.change(key_owner(key_id), point)


def earlier_players(key_id: str) -> Steps[tuple[str, ...]]:
    """The players to whom a key can go back: those that it left, and that still list it."""
    key, found = (yield from read(KEY, key_owner(key_id))), []
    for player_id in key.earlier:
        deleted = player_id == key_id and key.first_player_deleted
        if not deleted and (yield from read(DEVICES, player_id)).has(player_id, key_id):
            found.append(player_id)
    return tuple(found)


def without_device(key_id: str, devices: Devices) -> Devices:
    """Remove a device, unless it is the last. The codes that it made go too, or it could come back by them."""
    listed = tuple(device for device in devices.listed if device.key != key_id)
    codes = {kind: code for kind, code in devices.codes.items() if code.made_by != key_id}
    return Devices(listed, codes) if listed else devices


def with_device_changed(player_id: str, key_id: str, change: Callable[[Device], Device], devices: Devices) -> Devices:
    listed = tuple(change(device) if device.key == key_id else device for device in devices.of(player_id))
    return replace(devices, listed=listed)


def with_key_replaced(cookie_digest: str, key_id: str, devices: Devices) -> Devices:
    """Give a new key the place of the device that has this cookie."""
    old = next((device for device in devices.listed if device.cookie == cookie_digest), None)
    if old is None:
        return devices
    return Devices(
        tuple(replace(device, key=key_id) if device is old else device for device in devices.listed),
        {
            kind: replace(code, made_by=key_id) if code.made_by == old.key else code
            for kind, code in devices.codes.items()
        },
    )
