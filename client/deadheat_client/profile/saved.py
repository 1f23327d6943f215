"""`profile.json`: everything in a profile but its keys and replays."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec

from deadheat_client.presentation.profile import MIGRATIONS, Saved, read_saved, salvage_saved
from deadheat_client.profile.files import locked, read_at_most, reason, set_aside, write_whole
from deadheat_protocol.formats.migrations import NewerFormatError
from deadheat_protocol.language import tr
from deadheat_protocol.names import printable

_MAX_BYTES = 2 * 2**20


class SavedFile:
    """Each change is made to what the file holds at that moment, so processes that share it lose nothing."""

    def __init__(self, path: Path, notices: list[str]) -> None:
        self._path, self._notices = path, notices
        self._lock = Lock()
        self._unsaved: list[Callable[[Saved], Saved]] = []
        self._last_problem = ""
        self.value = Saved(MIGRATIONS.version)
        self.change(lambda saved: saved)
        if self._unsaved:
            # A folder that cannot be locked can still be read.
            with suppress(OSError, ValueError, NewerFormatError):
                self.value = _load(path)

    def change(self, edit: Callable[[Saved], Saved]) -> None:
        """Apply a change and save it. If the file cannot be written, the change lasts for this run and is saved with
        the next.
        """
        with self._lock:
            self._unsaved.append(edit)
            self.value = edit(self.value)
            try:
                self._save()
            except OSError as error:
                self._report(
                    tr(
                        "Cannot save {path}: {reason}. Changes last until you quit.",
                        path=self._path,
                        reason=reason(error),
                    )
                )
            except NewerFormatError:
                self._report(
                    tr("{path} is from a newer Dead Heat and is left alone. Update to use it.", path=self._path)
                )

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
            return _load(self._path)
        except FileNotFoundError:
            return None
        except ValueError as error:
            problem = printable(str(error)[:120])
            if salvaged := salvage_saved(read_at_most(self._path, _MAX_BYTES)):
                kept = set_aside(self._path)
                write_whole(self._path, msgspec.json.format(msgspec.json.encode(salvaged)) + b"\n")
                self._notices.append(
                    tr(
                        "A damaged setting is back to its default ({problem}). The old file is kept as {path}.",
                        problem=problem,
                        path=kept,
                    )
                )
                return salvaged
            self._notices.append(
                tr(
                    "The settings were damaged ({problem}), and are kept as {path}.",
                    problem=problem,
                    path=set_aside(self._path),
                )
            )
            return None

    def _report(self, problem: str) -> None:
        if problem != self._last_problem:
            self._notices.append(problem)
        self._last_problem = problem


def _load(path: Path) -> Saved:
    data = read_at_most(path, _MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise ValueError(f"the file is over {_MAX_BYTES >> 20} MB")
    return read_saved(data, str(path))
