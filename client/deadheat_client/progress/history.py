"""Everything that a player has played, kept so that adding to it and opening the menu cost the same at any length.

| document | holds |
|---|---|
| `summary` | the streak, and which page is being filled |
| `page-N` | up to `PAGE_SIZE` lines of the history, oldest first |
| `notes-GAME-MODE` | the course of the best run, and the latest timings |
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count
from typing import Annotated, TypeVar

from msgspec import Meta, MsgspecError, Struct, json

from deadheat_client.progress.pace import Series
from deadheat_client.progress.played import Mode, Played, variant_name
from deadheat_client.progress.storage import Storage, StorageError
from deadheat_client.progress.streak import Streak
from deadheat_protocol.language import tr

FORMAT_VERSION = 1
PAGE_SIZE = 200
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

    def streak(self) -> Streak:
        return self._summary().streak

    def notes(self, game: str, mode: Mode) -> Notes:
        return self._load(f"notes-{game}-{mode}", Notes) or Notes()

    def everything(self) -> list[Played]:
        """Every game, oldest first. This reads every page, so only the screens that show the past should call it."""
        return [played for page in self._pages() for played in page]

    def add(self, played: Played, series: Series, timings: Sequence[int]) -> None:
        """Add a game, once however often it is added."""
        try:
            with self._storage.locked():
                self._add(played, series, timings)
        except StorageError as error:
            self._tell(tr("That game is missing from your progress: {reason}.", reason=error))

    def _add(self, played: Played, series: Series, timings: Sequence[int]) -> None:
        if (stored := self._load("summary", _Version)) and stored.version > FORMAT_VERSION:
            raise StorageError(tr("your progress was saved by a newer Dead Heat; update to add to it"))
        summary = self._summary()
        for number in count(summary.page):
            page = self._page(number)
            if page and any(earlier.match == played.match for earlier in page):
                return
            if page is not None and len(page) < PAGE_SIZE:
                self._save(f"page-{number}", [*page, played])
                self._save("summary", _Summary(FORMAT_VERSION, number, summary.streak.after(played.day)))
                break
        game = variant_name(played.game, large_dot=played.large_dot)
        notes = self.notes(game, played.mode)
        best = (played.score, series) if played.score > notes.best_score else (notes.best_score, notes.best_series)
        self._save(f"notes-{game}-{played.mode}", Notes(*best, (*notes.timings, *timings)[-USUAL_TIMINGS:]))

    def _summary(self) -> _Summary:
        """The summary document. If it cannot be read, it is rebuilt from the pages."""
        if summary := self._load("summary", _Summary):
            return summary
        return _Summary(FORMAT_VERSION, 0, reduce(Streak.after, (p.day for p in self.everything()), Streak()))

    def _pages(self) -> Iterator[list[Played]]:
        summary = self._load("summary", _Summary)
        try:
            for number in count():
                page = self._page(number)
                if page == [] and (summary is None or number > summary.page):
                    return
                yield page or []
        except StorageError as error:
            self._tell(tr("Your progress cannot be read: {reason}.", reason=error))

    def _page(self, number: int) -> list[Played] | None:
        """The games on a page: none if the page does not exist, and None if it is damaged."""
        data = self._storage.read(f"page-{number}")
        page = [] if data is None else _decode(data, list[Played])
        if page is None:
            self._tell(
                tr(
                    "Page {number} of your history is damaged, so its games are left out of your progress.",
                    number=number,
                )
            )
        return page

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
        return json.decode(data, type=kind)
    except (MsgspecError, ValueError, RecursionError):
        return None
