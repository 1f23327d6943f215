"""The replays that the profile keeps, and opening one from anywhere."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from deadheat_client.address import Address
from deadheat_client.presentation import wording
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.models.dialogs import Notice, Wait
from deadheat_client.presentation.models.feed import Feed, Pages
from deadheat_client.presentation.models.match.finding import find_recording
from deadheat_client.presentation.models.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.models.match.viewer import ViewerModel
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.profile import KEPT_REPLAYS
from deadheat_protocol.match.replay import ReplayError
from deadheat_protocol.match.results import Result


class OpenReplayModel(Wait):
    """Loads a file, or else a match by its id, and gives way to the viewer or the photo finish."""

    def __init__(
        self,
        app: App,
        path: Path | None = None,
        match: str | None = None,
        address: Address | None = None,
        *,
        photo_finish: bool = False,
        key: str | None = None,
    ) -> None:
        super().__init__(app, "Opening the replay")

        def show(recording: Recording) -> None:
            app.push(PhotoFinishModel(app, recording) if photo_finish else ViewerModel(app, recording, address))

        def explain(reason: str) -> None:
            app.push(Notice(app, "The replay cannot be opened", reason))

        if path:
            self.work(lambda: Recording.of(self.desktop.read_replay(path)), self.closing(show), self.closing(explain))
        else:
            find_recording(self, match or "", address, b"", self.closing(show), self.closing(explain), key)


class ReplayRow(NamedTuple):
    file: str
    summary: str
    open: Callable[[], None]
    game: str | None = None
    """None while the file is unread, or if it cannot be read."""
    when: str = ""
    scores: str = ""
    photo_finish: Action | None = None


class ReplaysModel(Model):
    """Only the files of the page on show are read."""

    title, note = "Replays", f"Your newest {KEPT_REPLAYS} matches are kept"
    empty = "No replays yet.\nEvery game that you play is kept here."

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.where_kept = f"Rename a file to keep it for good: {self.desktop.folder / 'replays'}"
        self._paths = self.desktop.replay_files()
        self._results: Feed[dict[Path, Result | None]] = Feed(self, "the replays", partial(self.work, self._read_page))
        self.pages = Pages(8, self._results.reload)
        self.pages.set_total(len(self._paths))

    @property
    def rows(self) -> list[ReplayRow]:
        return list(map(self._row, self._page))

    def update(self, now_ms: float) -> None:
        self._results.update(now_ms)

    @property
    def _page(self) -> list[Path]:
        return self._paths[self.pages.offset :][: self.pages.size]

    def _read_page(self) -> dict[Path, Result | None]:
        results: dict[Path, Result | None] = dict.fromkeys(self._page)
        for path in results:
            with suppress(ReplayError):
                results[path] = self.desktop.read_replay(path).result
        return results

    def _row(self, path: Path) -> ReplayRow:
        results, view = self._results.value, self.opener(OpenReplayModel, path)
        if (result := results.get(path) if results else None) is None:
            return ReplayRow(path.name, path.name if results is None else f"{path.name} cannot be read", view)
        ranked = sorted(result.players, key=lambda player: player.place or 0)
        scores = " – ".join(f"{player.score:,}" for player in ranked[:2])
        photo_finish = Action("Photo finish", self.opener(OpenReplayModel, path, photo_finish=True))
        when = wording.local_time(result.ended_at)
        return ReplayRow(
            path.name, outcome_of(result), view, result.game, when, scores, photo_finish if ranked[1:] else None
        )


def outcome_of(result: Result) -> str:
    ranked = sorted(result.players, key=lambda player: player.place or 0)
    first, *others = wording.names(tuple(ranked))
    if not others:
        return f"{first}, solo"
    rest = others[0] if len(others) == 1 else f"{len(others)} others"
    if result.end == "aborted":
        return f"{first} and {rest}: aborted"
    return f"{first} {'tied with' if ranked[1].place == 1 else 'beat'} {rest}"
