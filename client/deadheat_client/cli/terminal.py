"""Standard output and error, which may be a pipe that closes or a terminal that knows few characters."""

import errno
import json
import os
import sys

import msgspec

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.names import printable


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
        # Or Python would try again on exit, and complain.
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
