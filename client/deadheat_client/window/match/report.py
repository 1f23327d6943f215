"""The result of a match, as players and spectators see it."""

from collections.abc import Callable, Sequence

from deadheat_client.address import Address
from deadheat_client.net.api import Api
from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.match.chart import draw_chart
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.wording import shares_name
from deadheat_client.window.feed import Feed
from deadheat_client.window.match.finding import find_recording
from deadheat_client.window.match.photo_finish import PhotoFinishScreen
from deadheat_client.window.match.viewer import ViewerScreen
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.screens.people import draw_name
from deadheat_client.window.toolkit.ui import BODY, OnPress, Ui
from deadheat_protocol.messages import Ended
from deadheat_protocol.results import Placing, Result
from deadheat_protocol.story import Form

_STORE_POLL_MS = 3000

_TABLE = Rect(BODY.x, 166, BODY.width, 410)
_BUTTONS = Rect(BODY.x, 636, BODY.width, 56)
_COLUMNS = {"Score": 0.47, "Accuracy": 0.575, "Timing": 0.73, "Ping": 0.825, "Rating": 0.985}
"""Where each column ends, as a share of a row."""


class Report:
    """It fetches, through its screen, what the result came without: the replay, and ratings that were waiting."""

    def __init__(self, screen: Screen, ended: Ended, seat: int | None, address: Address) -> None:
        self.result = ended.result
        self._app, self._forms = screen.app, ended.forms
        self._seat = seat if seat is not None and seat < len(self.result.players) else None
        match_id, profile = self.result.match, screen.app.profile
        self._recording = Feed(screen, lambda: find_recording(match_id, profile, address, ended.replay))
        self._stored = Feed(screen, lambda: Api(address).match(match_id), _STORE_POLL_MS)

    @property
    def recording(self) -> Recording | None:
        return self._recording.value

    @property
    def waits_for_store(self) -> bool:
        return self.result.rated and any(player.rating_after is None for player in self.result.players)

    @property
    def sound(self) -> str:
        winners = _winners(self.result)
        return "lose" if self._seat not in (None, *winners) else "win" if len(winners) == 1 else "draw"

    def update(self, now_ms: float) -> None:
        self._recording.update(now_ms)
        if self.waits_for_store:
            self._stored.update(now_ms)
            if (stored := self._stored.value) and len(stored.players) == len(self.result.players):
                self.result = stored

    def open_photo_finish(self) -> None:
        if self.recording:
            self._app.push(PhotoFinishScreen(self._app, self.recording))

    def open_replay(self) -> None:
        if self.recording:
            self._app.push(ViewerScreen(self._app, self.recording))

    def draw(self, ui: Ui, line: str) -> None:
        """Everything but the buttons. The line says what the match means beyond itself."""
        result, (headline, colour) = self.result, headline_of(self.result, self._seat)
        size = 60 if ui.width(headline, 60) <= BODY.width else theme.TITLE
        ui.text(headline, (BODY.centerx, 58), size, colour, "center", bold=True, glow=True, max_width=BODY.width)
        ui.text(self._subtitle(), (BODY.centerx, 112), theme.SMALL, theme.MUTED, "center", max_width=BODY.width)
        for heading, end in _COLUMNS.items():
            ui.caption(heading, (_TABLE.x + _TABLE.width * end, _TABLE.y - 16), anchor="midright")
        count = len(result.players)
        table = _TABLE.move_to(height=min(_TABLE.height, count * (68 if count < 3 else 52)))
        order = sorted(range(count), key=lambda seat: (result.players[seat].place or 0, -result.players[seat].score))
        for seat, row in zip(order, rows(table, count, 6), strict=True):
            self._draw_row(ui, row, seat)
        rest = Rect(table.x, table.bottom + 12, table.width, _TABLE.bottom - table.bottom - 12)
        if rest.height > 130 and self.recording:
            draw_chart(ui, rest, self.recording.run.story, 0)
        elif rest.height > 130:
            self._recording.draw_absence(ui, rest, "the replay")
        ui.text(line, (BODY.centerx, 606), anchor="center", max_width=BODY.width)

    def draw_buttons(self, ui: Ui, on_leave: OnPress, first: Callable[[Rect], object] | None = None) -> None:
        """`first` draws the button that Enter presses, if that is not the photo finish."""
        boxes = columns(_BUTTONS, 4) if first else columns(_BUTTONS.inflate(-280, 0), 3)
        if first:
            first(boxes.pop(0))
        photo_finish, replay = (self.open_photo_finish, self.open_replay) if self.recording else (None, None)
        ui.button(boxes[0], "Photo finish", photo_finish, colour=theme.GOLD, icon=icons.TARGET, primary=not first)
        ui.button(boxes[1], "Replay", replay, icon=icons.PLAY)
        ui.button(boxes[2], "Leave", on_leave, colour=theme.MUTED, icon=icons.LEFT, priority=-1)

    def _subtitle(self) -> str:
        result, calls = self.result, self.recording.run.story.calls if self.recording else ()
        parts = [games.title(result.game), "rated" if result.rated else "unrated"]
        parts += ["ended by forfeit"] * (result.end == "forfeit")
        parts += ["ratings follow when the store has the result"] * self.waits_for_store
        if self._seat is not None and (voided := result.players[self._seat].voided):
            parts.append(f"{voided} of your moves did not count")
        if calls:
            parts.append(f"closest call: {calls[0].margin_ms} ms")
        return " · ".join(parts)

    def _draw_row(self, stage: Stage, row: Rect, seat: int) -> None:
        players, colour = self.result.players, theme.SEAT_COLOURS[seat]
        player, mine = players[seat], seat == self._seat
        stage.panel(row, theme.mix(theme.PANEL, colour, 0.12 * mine), colour if mine else theme.LINE)
        place = wording.ordinal(player.place) if player.place else wording.NOTHING
        ink = theme.GOLD if player.place == 1 else theme.MUTED
        stage.text(place, (row.x + 38, row.centery), colour=ink, anchor="center", bold=True, max_width=60)
        stage.seat(seat, (row.x + 86, row.centery), 11)
        draw_name(stage, player, (row.x + 110, row.centery), 320, tagged=shares_name(player, players))
        form = self._forms[seat] if seat < len(self._forms) else Form(0, 0, None, None)
        cells = [
            (f"{player.score:,}", colour, 110),
            (wording.accuracy(form), theme.TEXT, 100),
            (wording.timing(form), theme.TEXT, 172),
            (f"{player.rtt_ms} ms", theme.MUTED, 100),
            (*rating_of(player, self.result.rated), 176),
        ]
        for (cell, ink, width), (heading, end) in zip(cells, _COLUMNS.items(), strict=True):
            at = row.x + row.width * end, row.centery
            stage.text(cell, at, colour=ink, anchor="midright", bold=heading == "Score", max_width=width)


def headline_of(result: Result, seat: int | None) -> tuple[str, Colour]:
    winners = _winners(result)
    if not winners:
        return "MATCH ABORTED", theme.ORANGE
    if len(winners) > 1 and seat in (None, *winners):
        return "DEAD HEAT", theme.GOLD
    if seat is None:
        return f"{wording.names(result.players)[winners[0]]} WINS", theme.SEAT_COLOURS[winners[0]]
    if seat in winners:
        return "YOU WIN", theme.GREEN
    if (place := result.players[seat].place) and len(result.players) > 2:
        return f"{wording.ordinal(place).upper()} PLACE", theme.CYAN
    return "YOU LOSE", theme.MAGENTA


def rating_of(player: Placing, rated: bool) -> tuple[str, Colour]:
    before, after = player.rating_before, player.rating_after
    if before is None or after is None:
        return ("waiting…", theme.ORANGE) if rated else ("unrated", theme.MUTED)
    change = round(after, 0) - round(before, 0)
    return f"{after:.0f} ({change:+.0f})", theme.GREEN if change > 0 else theme.RED if change < 0 else theme.TEXT


def _winners(result: Result) -> Sequence[int]:
    return [seat for seat, player in enumerate(result.players) if player.place == 1]
