"""Standard input, output and error, which may be a pipe that closes or a terminal that knows few characters."""

import errno
import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import msgspec

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.names import printable

_LONGEST_LINE = 1024


class NobodyReadsError(Exception):
    """Standard output was closed, as `head` does. That needs no message."""


def say(*lines: str) -> None:
    """Print what the command is for."""
    if sys.stdout is None:
        return
    text = "".join(f"{printable(line)}\n" for line in lines)
    try:
        sys.stdout.write(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
        sys.stdout.flush()
    except OSError as error:
        # Redirect the output, or Python would flush it again on exit and print an error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows reports a closed pipe as an invalid argument.
        if error.errno in {errno.EPIPE, errno.EINVAL}:
            raise NobodyReadsError from error
        raise DeadHeatError(f"cannot write the output: {error.strerror}") from error


def say_json(value: object) -> None:
    """One line of pure ASCII, which no terminal or code page can garble."""
    say(json.dumps(msgspec.to_builtins(value)))


def tell(line: str) -> None:
    """Print progress or a problem, apart from the output that a script reads."""
    if sys.stderr is not None:
        print(printable(line), file=sys.stderr, flush=True)


def listen(on_line: Callable[[str], object], on_end: Callable[[], object]) -> None:
    """Read standard input on another thread, which makes the calls."""
    if sys.stdin is None:
        on_end()
        return
    # A read that blocks on standard input itself would hold up exiting and, on Windows, the loading of libraries.
    typed = os.fdopen(os.dup(0), encoding=sys.stdin.encoding, errors="replace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform != "win32":
        # Otherwise a shell would stop a command that was started with `&`, for reading its terminal.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)

    def read() -> None:
        with suppress(OSError), typed:
            while line := typed.readline(_LONGEST_LINE):
                on_line(line)
        on_end()

    threading.Thread(target=read, daemon=True).start()
