"""The replays that the profile keeps, and opening one from anywhere."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from deadheat_client.address import Address
from deadheat_client.presentation import theme
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.profile import KEPT_REPLAYS
from deadheat_client.presentation.screens.dialogs import Notice, Wait
from deadheat_client.presentation.screens.feed import Feed, Pages
from deadheat_client.presentation.screens.games import accent_of
from deadheat_client.presentation.screens.match.finding import find_recording
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.ui.controls import TableRow
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Table, Text, muted
from deadheat_protocol.language import tr
from deadheat_protocol.match.replay import ReplayError
from deadheat_protocol.match.results import Result
from deadheat_protocol.names import printable
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import game_title, outcome, place_lines


class OpenReplayModel(Wait):
    """Loads a replay from a file, or else by its match's id, and then gives way to the viewer."""

    def __init__(
        self,
        app: App,
        path: Path | None = None,
        match: str | None = None,
        address: Address | None = None,
        *,
        key: str | None = None,
        at_ms: int | None = None,
    ) -> None:
        super().__init__(app, tr("Opening the replay"))

        def show(recording: Recording) -> None:
            app.push(ViewerModel(app, recording, address, at_ms))

        def explain(reason: str) -> None:
            app.push(Notice(app, tr("The replay cannot be opened"), reason))

        if path:
            self.work(lambda: Recording.of(self.desktop.read_replay(path)), self.closing(show), self.closing(explain))
        else:
            find_recording(self, match or "", address, b"", self.closing(show), self.closing(explain), key)


class ReplaysModel(Model):
    """The list of the profile's replays. Only the files of the page on show are read."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._paths = self.desktop.replay_files()
        self._results: Feed[dict[Path, Result | None]] = Feed(self, partial(self.work, self._read_page))
        self.pages = Pages(8, self._results.reload)
        self.pages.set_total(len(self._paths))

    def layout(self, now_ms: float) -> Screen:
        where = tr("Rename a file to keep it for good: {folder}", folder=self.desktop.folder / "replays")
        rows = [*map(self._row, self._page)]
        empty = muted(tr("No replays yet. Every game that you play is kept here."))
        body = (
            (Table(tr("Replays"), ("",) * 4, rows, wide=2, keep=4), self.pages.pager(), muted(where)) if rows else empty
        )
        return Page(tr("Replays"), self.back, body, note=tr("Your newest {count} matches are kept", count=KEPT_REPLAYS))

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

    def _row(self, path: Path) -> TableRow:
        results, view = self._results.value, self.opener(OpenReplayModel, path)
        if (result := results.get(path) if results else None) is None:
            name = printable(path.name)
            return TableRow(
                "replay",
                path.name,
                view,
                None,
                None,
                muted(tr("{file} cannot be read", file=name) if results else name),
                None,
            )
        game, when = (
            Text(game_title(result.game), "bold", accent_of(result.game)),
            muted(figures.local_time(result.ended_at)),
        )
        scores = Text(" – ".join(line.score for line in place_lines(result)[:2]), colour=theme.GOLD)
        return TableRow("replay", path.name, view, game, when, outcome(result), scores)
