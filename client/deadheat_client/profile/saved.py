"""`profile.json`: everything in a profile but its keys and replays."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec
from msgspec import Struct, field

from deadheat_client.address import Address
from deadheat_client.profile.files import locked, reason, set_aside, write_whole
from deadheat_client.profile.preferences import Preferences
from deadheat_protocol.messages import Seat
from deadheat_protocol.names import TextError, printable

FORMAT_VERSION = 1


class HeldSeat(Struct, frozen=True):
    """A seat in a running match, which a restarted client claims without waiting for its log-in."""

    address: Address
    seat: Seat
    since_s: int


class Saved(Struct, frozen=True):
    version: int = FORMAT_VERSION
    preferences: Preferences = field(default_factory=Preferences)
    bests: dict[str, int] = {}
    recent_servers: tuple[str, ...] = ()
    secure_servers: tuple[str, ...] = ()
    """Where TLS has worked, so that nobody on the way can talk the client out of it."""
    held_seat: HeldSeat | None = None


class _NewerFormatError(Exception):
    pass


class SavedFile:
    """Each change is made to what the file holds at that moment, so processes that share it lose nothing."""

    def __init__(self, path: Path, notices: list[str]) -> None:
        self._path, self._notices = path, notices
        self._lock = Lock()
        self._unsaved: list[Callable[[Saved], Saved]] = []
        self._last_problem = ""
        self.value = Saved()
        self.change(lambda saved: saved)
        if self._unsaved:
            # A folder that cannot be locked can still be read.
            with suppress(OSError, ValueError, _NewerFormatError):
                self.value = _decode(path.read_bytes())

    def change(self, edit: Callable[[Saved], Saved]) -> None:
        """If the file cannot be written, the change holds for this run and is tried again with the next."""
        with self._lock:
            self._unsaved.append(edit)
            self.value = edit(self.value)
            try:
                self._save()
            except OSError as error:
                self._report(f"Cannot save {self._path}: {reason(error)}. Changes last until you quit.")
            except _NewerFormatError:
                self._report(f"{self._path} is from a newer Dead Heat and is left alone. Update to use it.")

    def _save(self) -> None:
        with locked(self._path.parent):
            stored = self._read()
            value = stored or self.value
            for edit in self._unsaved if stored else ():
                value = edit(value)
            if value != stored:
                write_whole(self._path, msgspec.json.format(msgspec.json.encode(value)) + b"\n")
        self.value = value
        self._unsaved.clear()

    def _read(self) -> Saved | None:
        try:
            return _decode(self._path.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError as error:
            problem = printable(str(error)[:120])
            self._notices.append(f"The settings were damaged ({problem}), and are kept as {set_aside(self._path)}.")
            return None

    def _report(self, problem: str) -> None:
        if problem != self._last_problem:
            self._notices.append(problem)
        self._last_problem = problem


def _decode(data: bytes) -> Saved:
    try:
        # The standard library's reader, since it takes the encodings and byte-order marks that editors save.
        fields = json.loads(data)
        version = fields.get("version") if isinstance(fields, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise _NewerFormatError
        return msgspec.convert(fields, Saved)
    except (msgspec.ValidationError, TextError, RecursionError) as error:
        raise ValueError(str(error)) from error
