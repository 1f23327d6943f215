"""A player's devices, and the codes that add one. docs/accounts.md describes them."""

import re
import unicodedata
from typing import Annotated, Literal

from msgspec import Meta, Struct

from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import PlayerId
from deadheat_protocol.names import TextError
from deadheat_protocol.wire.messages import FromClient, FromServer, register

MOST_DEVICES = 16
MOST_EARLIER = 8
LINK_CODE_S = 600
LONGEST_LABEL = 40

CodeKind = Literal["link", "recovery"]
DeviceLabel = Annotated[str, Meta(max_length=LONGEST_LABEL)]
CODE_BITS: dict[CodeKind, int] = {"link": 40, "recovery": 128}

# Crockford's base 32, in which no two characters look alike.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")
_KINDS_BY_LENGTH = {-(-bits // 5): kind for kind, bits in CODE_BITS.items()}


def code_from(random: bytes) -> str:
    """The code that spells these random bytes, as it is shown."""
    number = int.from_bytes(random)
    return _grouped("".join(_ALPHABET[number >> shift & 31] for shift in range(0, 8 * len(random), 5)))


def clean_account_code(typed: str) -> str:
    """A code as it is shown, from one in any case and spacing, or from its link."""
    text = unicodedata.normalize("NFKC", typed).rpartition("#")[2].upper().replace("%20", "")
    letters = re.sub(r"[\W_]", "", text).translate(_MISREAD)
    if len(letters) not in _KINDS_BY_LENGTH or not set(letters) <= set(_ALPHABET):
        raise TextError(sentence("A code has 8 letters and digits, and a recovery code has 26. Check what you typed."))
    return _grouped(letters)


def kind_of(code: str) -> CodeKind:
    return _KINDS_BY_LENGTH[len(code.replace("-", ""))]


def code_link(site_url: str, code: str) -> str:
    """The link that uses a code. The code is its fragment, which a browser never sends."""
    return f"{site_url}/link#{code}"


def cookie_statement(public_key: bytes) -> bytes:
    """The bytes that a page signs for `POST /api/device`. No log-in signs the same."""
    return b"deadheat-cookie\0" + public_key


def _grouped(letters: str) -> str:
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


@register
class ShowAccount(FromClient, tag="show_account", frozen=True):
    """Ask for the `AccountView`. The label names this device, if it has no label yet."""

    label: DeviceLabel = ""


@register
class MakeCode(FromClient, tag="make_code", frozen=True):
    """Ask for a `NewAccountCode`, which replaces the last one of its kind."""

    kind: CodeKind


@register
class UseCode(FromClient, tag="use_code", frozen=True):
    """Make this key a device of the code's player. It is answered by `Switched`."""

    code: Annotated[str, Meta(max_length=300)]
    label: DeviceLabel = ""


@register
class GoBack(FromClient, tag="go_back", frozen=True):
    """Play as one of `AccountView.earlier` again. It is answered by `Switched`."""

    player: PlayerId


@register
class RemoveDevice(FromClient, tag="remove_device", frozen=True):
    device: PlayerId


class DeviceView(Struct, frozen=True):
    id: PlayerId
    """The hash of the device's key, made as a player's id is."""
    label: DeviceLabel


@register
class AccountView(FromServer, tag="account", frozen=True):
    devices: Annotated[tuple[DeviceView, ...], Meta(max_length=MOST_DEVICES)]
    this_device: PlayerId
    has_recovery_code: bool
    has_results: bool
    earlier: Annotated[tuple[PlayerId, ...], Meta(max_length=MOST_EARLIER)] = ()
    """The other players whom this device has played, and can go back to."""


@register
class NewAccountCode(FromServer, tag="account_code", frozen=True):
    kind: CodeKind
    code: Annotated[str, Meta(pattern=r"\A[0-9A-Z-]{1,40}\Z")]


@register
class Switched(FromServer, tag="switched", frozen=True):
    """This key now leads to another player. The client logs in again to play as them."""

    player: PlayerId


@register
class KeyRetired(FromServer, tag="key_retired", frozen=True):
    """This key was removed, or its player deleted. A closing error follows. A log-in with `afresh` is let in."""
