"""The browser's names for keys (`KeyboardEvent.code`), as USB HID usages."""

from contextlib import suppress
from string import ascii_uppercase

import msgspec

from deadheat_client.browser.page_api import Device

_FROM_4 = [
    *(f"Key{letter}" for letter in ascii_uppercase),
    *(f"Digit{digit}" for digit in "1234567890"),
    *[
        "Enter",
        "Escape",
        "Backspace",
        "Tab",
        "Space",
        "Minus",
        "Equal",
        "BracketLeft",
        "BracketRight",
        "Backslash",
        "IntlHash",
    ],
    *["Semicolon", "Quote", "Backquote", "Comma", "Period", "Slash", "CapsLock"],
    *(f"F{number}" for number in range(1, 13)),
    *["PrintScreen", "ScrollLock", "Pause", "Insert", "Home", "PageUp", "Delete", "End", "PageDown"],
    *["ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp", "NumLock"],
    *(f"Numpad{key}" for key in ["Divide", "Multiply", "Subtract", "Add", "Enter", *"1234567890", "Decimal"]),
    "IntlBackslash",
]
_FROM_224 = [key + side for side in ("Left", "Right") for key in ("Control", "Shift", "Alt", "Meta")]
_CODES = dict([*enumerate(_FROM_4, 4), *enumerate(_FROM_224, 224)])

_US_SIGNS = dict(enumerate("-=[]\\#;'`,./", 45))
_SEEN = "deadheat.key-labels"
USAGES = {code: usage for usage, code in _CODES.items()}


def shortcut_name(code: str, printed: str) -> str:
    """A key as `Model.shortcut` names it. On a layout without Latin letters, a letter goes by its place."""
    name = code.removeprefix("Key") if code == "Space" or not printed.isascii() else printed
    return name.removeprefix("Arrow").lower()


class KeyLabels:
    """Plain HTTP may not ask for the keyboard's layout, so it is taken to be US until a press shows otherwise."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._seen: dict[int, str] = {}
        with suppress(msgspec.DecodeError):
            self._seen = msgspec.json.decode(device.load(_SEEN) or "{}", type=dict[int, str])

    def learn(self, usage: int, printed: str) -> None:
        code = _CODES[usage]
        # The digit row of a French keyboard types symbols, and Shift does the same to a US one.
        is_printed = len(printed) == 1 and printed != " " and not code.startswith(("Digit", "Numpad"))
        if is_printed and printed.upper() != self.label(usage):
            self._seen[usage] = printed.upper()
            self._device.store(_SEEN, msgspec.json.encode(self._seen).decode())

    def label(self, usage: int) -> str:
        code = _CODES.get(usage, f"Key{usage}")
        return (
            self._seen.get(usage)
            or _US_SIGNS.get(usage)
            or code.removeprefix("Key").removeprefix("Digit").removeprefix("Arrow")
        )
