"""What can be watched on a server now."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.watching.live import LiveModel, LiveRow
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.field import TextField
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui, foot

_MATCHES = Rect(BODY.x, BODY.y + 24, 800, BODY.height - 24)
_SIDE = Rect(_MATCHES.right + 24, _MATCHES.y, BODY.right - _MATCHES.right - 24, _MATCHES.height)


class LiveScreen(Screen[LiveModel]):
    def __init__(self, model: LiveModel) -> None:
        super().__init__(model)
        self._match_pages, self._room_pages = Pager(7), Pager(4, key="rooms")
        self._code = TextField("code", hint="Code", limit=12)

    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, str(model.address), theme.MAGENTA)
        self._draw_rooms(ui)
        ui.caption(model.matches_heading, (_MATCHES.x, BODY.y + 4))
        if model.live.value is None:
            ui.absence(_MATCHES, model.live)
            return
        for match, row in self._match_pages.show(ui, _MATCHES, model.matches, model.no_matches):
            _draw_match(ui, row, match)

    def _draw_rooms(self, ui: Ui) -> None:
        model, field = self.model, Rect(_SIDE.x, _SIDE.y, _SIDE.width - 136, theme.CONTROL_HEIGHT)
        ui.caption(model.rooms_heading, (_SIDE.x, BODY.y + 4))
        self._code.draw(ui, field, self._watch_by_code)
        ui.button((field.right + 8, field.y, 128, field.height), "Watch", self._watch_by_code)
        listing = Rect(_SIDE.x, field.bottom + 16, _SIDE.width, _SIDE.height - 2 * (field.height + 16))
        for room, row in self._room_pages.show(ui, listing, model.rooms, model.no_rooms):
            ui.card(row, f"room {room.code}", room.watch)
            left = ui.text(room.code, (row.x + 18, row.centery), theme.LARGE, theme.GOLD, bold=True).right + 24
            ui.text(room.game, (left, row.centery - 12), 19, max_width=row.right - left - 14)
            ui.text(room.state, (left, row.centery + 14), 15, theme.MUTED, max_width=row.right - left - 14)
        ui.button(
            foot(_SIDE), "TV mode", lambda: model.start_tv(self._code.value), colour=theme.MAGENTA, icon=icons.EYE
        )

    def _watch_by_code(self) -> None:
        self.model.watch_room(self._code.value)


def _draw_match(ui: Ui, row: Rect, match: LiveRow) -> None:
    ui.card(row, match.match, match.watch, match.accent, priority=1)
    ui.text(match.heading, (row.x + 18, row.y + 18), 15, match.accent, bold=True, max_width=500)
    if match.audience:
        drawn = ui.text(match.audience, (row.right - 18, row.y + 18), 15, theme.MUTED, "midright", max_width=200)
        ui.icon(icons.EYE, (drawn.x - 16, drawn.centery), 10, theme.MUTED)
    cells = columns((row.x + 18, row.y + 30, row.width - 36, row.height - 34), 2, 40)
    for (seat, name, score), cell in zip(match.leaders, cells, strict=False):
        ui.seat(seat, (cell.x + 9, cell.centery), 9)
        drawn = ui.text(score, cell.midright, colour=theme.SEAT_COLOURS[seat], anchor="midright", max_width=110)
        ui.text(name, (cell.x + 28, cell.centery), max_width=drawn.x - cell.x - 40)
