"""The replays that the profile keeps, and opening one from anywhere."""

from functools import partial
from pathlib import Path

from deadheat_client.address import Address
from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.views import VIEWS
from deadheat_client.profile import KEPT_REPLAYS, read_replay_file
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import Notice, Wait
from deadheat_client.window.feed import Feed
from deadheat_client.window.match.finding import find_recording
from deadheat_client.window.match.photo_finish import PhotoFinishScreen
from deadheat_client.window.match.viewer import ViewerScreen
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_protocol.replay import ReplayError
from deadheat_protocol.results import Result

_EMPTY = "No replays yet.\nEvery match that you play against a person or a bot is kept here."


class OpenReplayScreen(Wait):
    """Loads a file, or else a match by its id, and gives way to the viewer or the photo finish."""

    def __init__(
        self,
        app: App,
        path: Path | None = None,
        match: str | None = None,
        address: Address | None = None,
        *,
        photo_finish: bool = False,
    ) -> None:
        def load() -> Recording:
            return Recording.of(read_replay_file(path)) if path else find_recording(match or "", app.profile, address)

        def show(recording: Recording) -> None:
            app.push(PhotoFinishScreen(app, recording) if photo_finish else ViewerScreen(app, recording))

        def explain(reason: str) -> None:
            app.push(Notice(app, "The replay cannot be opened", reason))

        super().__init__(app, "Opening the replay", load, show, explain)

    def draw(self, ui: Ui, now_ms: float) -> None:
        if self.app.screens[0] is self:
            ui.backdrop()
        super().draw(ui, now_ms)


class ReplaysScreen(Screen):
    """Only the files of the page on show are read."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.paths = app.profile.replays()
        self._results = Feed(self, self._read_page)
        self._pager: Pager = Pager(8, self._results.reload)

    def update(self, now_ms: float) -> None:
        self._results.update(now_ms)

    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.page("Replays", self.back, f"Your newest {KEPT_REPLAYS} matches are kept")
        results = self._results.value or {}
        for path, row in self._pager.show(ui, BODY.move_to(height=BODY.height - 16), self.paths, _EMPTY):
            self._draw_row(ui, row, path, results.get(path))
        where = f"Rename a file to keep it for good: {self.app.profile.folder / 'replays'}"
        ui.text(where, (BODY.centerx, BODY.bottom + 10), 15, theme.MUTED, "center", max_width=BODY.width)

    def _read_page(self) -> dict[Path, Result | None]:
        return {path: _result_in(path) for path in self.paths[self._pager.offset :][: self._pager.per_page]}

    def _draw_row(self, ui: Ui, row: Rect, path: Path, result: Result | None) -> None:
        card, photo = row.move_to(width=row.width - 206), Rect(row.right - 200, row.y, 200, row.height)
        ui.card(card, path.name, partial(self._open, path, False))
        if result is None:
            label = path.name if self._results.value is None else f"{path.name} cannot be read"
            ui.text(label, (card.x + 18, card.centery), colour=theme.MUTED, max_width=card.width - 36)
            return
        accent = VIEWS[result.game].accent if result.game in VIEWS else theme.MUTED
        ui.text(games.title(result.game), (card.x + 18, card.centery - 10), 19, accent, bold=True, max_width=190)
        ui.text(wording.local_time(result.ended_at), (card.x + 18, card.centery + 13), 15, theme.MUTED, max_width=190)
        ranked = sorted(result.players, key=lambda player: player.place or 0)
        scores = " – ".join(f"{player.score:,}" for player in ranked[:2])
        drawn = ui.text(scores, (card.right - 18, card.centery), colour=theme.GOLD, anchor="midright", max_width=260)
        ui.text(outcome_of(result), (card.x + 224, card.centery), max_width=drawn.x - card.x - 244)
        press = partial(self._open, path, True)
        ui.button(photo, "Photo finish", press, colour=theme.GOLD, icon=icons.TARGET, size=17, key=f"photo {path.name}")

    def _open(self, path: Path, photo_finish: bool) -> None:
        self.app.push(OpenReplayScreen(self.app, path, photo_finish=photo_finish))


def outcome_of(result: Result) -> str:
    ranked = sorted(result.players, key=lambda player: player.place or 0)
    first, *others = wording.names(tuple(ranked))
    if not others:
        return f"{first}, solo"
    rest = others[0] if len(others) == 1 else f"{len(others)} others"
    if result.end == "aborted":
        return f"{first} and {rest}: aborted"
    return f"{first} {'tied with' if ranked[1].place == 1 else 'beat'} {rest}"


def _result_in(path: Path) -> Result | None:
    try:
        return read_replay_file(path).result
    except ReplayError:
        return None
