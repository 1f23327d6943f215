"""Everything that a player has played, kept so that adding to it and opening the menu cost the same at any length.

| document | holds |
|---|---|
| `summary` | the streak, and which page is being filled |
| `page-N` | up to `PAGE_SIZE` lines of the history, oldest first |
| `notes-GAME-MODE` | the course of the best run, and the latest timings |
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count
from json import detect_encoding
from typing import Annotated, TypeVar

from msgspec import Meta, MsgspecError, Raw, Struct, json
from msgspec.structs import astuple

from deadheat_client.progress.pace import Series
from deadheat_client.progress.played import Mode, Played, variant_name
from deadheat_client.progress.storage import Storage, StorageError
from deadheat_client.progress.streak import Streak
from deadheat_protocol.features.progress import RECENT_GAMES, DayRun
from deadheat_protocol.language import tr

FORMAT_VERSION = 1
PAGE_SIZE = 200
_MOST_MISSING = 8
"""How many missing pages in a row are looked past, when no summary says which page is the last."""
USUAL_TIMINGS = 300
"""How many of the latest timings make up what is usual for the player."""

T = TypeVar("T")


class _Version(Struct, frozen=True):
    version: int


class _Summary(_Version, frozen=True):
    page: Annotated[int, Meta(ge=0, le=10_000)]
    streak: Streak


class Notes(Struct, frozen=True):
    """What the next game of one kind is compared with."""

    best_score: int = 0
    best_series: Series = ()
    timings: tuple[int, ...] = ()


class History:
    """A player's past games. Storage errors become messages in `notices`, not exceptions, and a damaged page is left
    alone.
    """

    def __init__(self, storage: Storage, notices: list[str]) -> None:
        self._storage, self._notices = storage, notices
        self._told: set[str] = set()
        self.added_count = 0
        """How many games have been added during this run."""
        self._added: deque[Played] = deque(maxlen=RECENT_GAMES)

    def streak(self) -> Streak:
        return self._summary().streak

    def notes(self, game: str, mode: Mode) -> Notes:
        return self._load(f"notes-{game}-{mode}", Notes) or Notes()

    def everything(self) -> list[Played]:
        """Every game, oldest first. This reads every page, so only the screens that show the past should call it."""
        return sorted((played for page in self._pages() for played in page), key=lambda played: played.at_s)

    def add(self, played: Played, series: Series, timings: Sequence[int]) -> None:
        """Add a game, once however often it is added."""
        self._added.append(played)
        self.added_count += 1
        try:
            with self._storage.locked():
                self._add(played, series, timings)
        except StorageError as error:
            self._tell(tr("That game is missing from your progress: {reason}.", reason=error))

    def added_since(self, added_count: int) -> list[Played]:
        """The latest games, of those added since `added_count` had this value."""
        return [*self._added][max(0, len(self._added) - (self.added_count - added_count)) :]

    def merge(self, games: Sequence[Played], streak: DayRun) -> None:
        """Take in what the player's other devices have played."""
        if not games and not streak.days:
            return
        try:
            with self._storage.locked():
                self._merge(games, streak)
        except StorageError as error:
            self._tell(tr("Your progress from other devices is missing here: {reason}.", reason=error))

    def _merge(self, games: Sequence[Played], streak: DayRun) -> None:
        before = self._writable_summary()
        known = {played.match for played in self.everything()}
        new, number = [played for played in games if played.match not in known], before.page
        while new:
            page, is_whole = self._page(number)
            if is_whole and (room := PAGE_SIZE - len(page)) > 0:
                self._save(f"page-{number}", [*page, *new[:room]])
                new = new[room:]
            number += bool(new)
        joined = Streak(*astuple(DayRun(*astuple(before.streak)).joined(streak)))
        if (after := _Summary(FORMAT_VERSION, number, joined)) != before:
            self._save("summary", after)

    def _writable_summary(self) -> _Summary:
        if (stored := self._load("summary", _Version)) and stored.version > FORMAT_VERSION:
            raise StorageError(tr("your progress was saved by a newer Dead Heat; update to add to it"))
        return self._summary()

    def _add(self, played: Played, series: Series, timings: Sequence[int]) -> None:
        summary = self._writable_summary()
        for number in count(summary.page):
            page, is_whole = self._page(number)
            if any(earlier.match == played.match for earlier in page):
                return
            if is_whole and len(page) < PAGE_SIZE:
                self._save(f"page-{number}", [*page, played])
                self._save("summary", _Summary(FORMAT_VERSION, number, summary.streak.after_game(played)))
                break
        game = variant_name(played.game, large_dot=played.large_dot)
        notes = self.notes(game, played.mode)
        best = (played.score, series) if played.score > notes.best_score else (notes.best_score, notes.best_series)
        self._save(f"notes-{game}-{played.mode}", Notes(*best, (*notes.timings, *timings)[-USUAL_TIMINGS:]))

    def _summary(self) -> _Summary:
        """The summary document. If it cannot be read, it is rebuilt from the pages."""
        if summary := self._load("summary", _Summary):
            return summary
        last_page = max(0, len([*self._pages()]) - 1)
        return _Summary(FORMAT_VERSION, last_page, reduce(Streak.after_game, self.everything(), Streak()))

    def _pages(self) -> Iterator[list[Played]]:
        summary = self._load("summary", _Summary)
        try:
            for number in count():
                page, is_whole = self._page(number)
                if is_whole and not page:
                    if not (number < summary.page if summary else self._has_page_after(number)):
                        return
                    self._tell(
                        tr(
                            "Page {number} of your history is missing, so its games are left out of your progress.",
                            number=number,
                        )
                    )
                yield page
        except StorageError as error:
            self._tell(tr("Your progress cannot be read: {reason}.", reason=error))

    def _has_page_after(self, number: int) -> bool:
        return any(self._storage.read(f"page-{number + ahead}") for ahead in range(1, _MOST_MISSING + 1))

    def _page(self, number: int) -> tuple[list[Played], bool]:
        """The games on a page that can be read, and whether those are all. A page that does not exist has none."""
        data = self._storage.read(f"page-{number}")
        lines = [] if data is None else _decode(data, list[Raw])
        page = [played for line in lines or () if (played := _decode(bytes(line), Played))]
        if not (is_whole := lines is not None and len(page) == len(lines)):
            self._tell(
                tr(
                    "Page {number} of your history is damaged, so some games are left out of your progress.",
                    number=number,
                )
            )
        return page, is_whole

    def _load(self, name: str, kind: type[T]) -> T | None:
        try:
            data = self._storage.read(name)
        except StorageError as error:
            self._tell(tr("Your progress cannot be read: {reason}.", reason=error))
            return None
        return None if data is None else _decode(data, kind)

    def _save(self, name: str, value: object) -> None:
        self._storage.write(name, json.encode(value))

    def _tell(self, notice: str) -> None:
        if notice not in self._told:
            self._told.add(notice)
            self._notices.append(notice)


def _decode(data: bytes, kind: type[T]) -> T | None:
    try:
        # An editor may have saved the file with a byte-order mark, or as UTF-16.
        return json.decode(data.decode(detect_encoding(data)), type=kind)
    except (MsgspecError, ValueError, RecursionError):
        return None
