"""A QR code on the terminal, for a server that has no window to show it in."""

import io
import sys
from contextlib import suppress
from typing import TextIO

_WHITE_ON_BLACK, _RESET = "\x1b[97;40m", "\x1b[0m"


def draw_qr_code(link: str, terminal: TextIO) -> None:
    """Draw the link's code. A log file, or a terminal that lacks the block characters, gets nothing."""
    if not terminal.isatty():
        return
    import segno  # noqa: PLC0415

    segno.make_qr(link).terminal(drawn := io.StringIO(), border=2, compact=True)
    # The blocks are the code's light squares, so a light theme would invert it. Old Windows consoles know no colours.
    before, after = ("", "") if sys.platform == "win32" else (_WHITE_ON_BLACK, _RESET)
    text = "".join(f"{before}{line}{after}\n" for line in drawn.getvalue().splitlines())
    with suppress(UnicodeEncodeError, OSError):
        text.encode(terminal.encoding)
        print(text, end="", file=terminal, flush=True)
