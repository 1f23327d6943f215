"""What can be watched on a server now."""

from functools import partial

from deadheat_client.address import Address
from deadheat_client.net.api import Api
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import counted
from deadheat_client.window.app import App
from deadheat_client.window.feed import Feed
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.field import TextField
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_client.window.watching.spectate import SpectateScreen
from deadheat_protocol.api import LiveMatch, RoomView
from deadheat_protocol.names import clean_code

_POLL_MS = 1500
_MATCHES = Rect(BODY.x, BODY.y + 24, 800, BODY.height - 24)
_SIDE = Rect(_MATCHES.right + 24, _MATCHES.y, BODY.right - _MATCHES.right - 24, _MATCHES.height)
_NO_MATCHES = "Nobody is playing just now.\nMatches appear here as they start, or go back and start one."
_NO_ROOMS = "No open rooms. A locked room is watched by its code."


class LiveScreen(Screen):
    def __init__(self, app: App, address: Address) -> None:
        super().__init__(app)
        self._address = address
        self._live = Feed(self, Api(address).live, _POLL_MS)
        self._rooms = Feed(self, Api(address).rooms, _POLL_MS)
        self._match_pages, self._room_pages = Pager(7), Pager(4, key="rooms")
        self._code = TextField("code", hint="Room code", limit=12)

    def update(self, now_ms: float) -> None:
        self._live.update(now_ms)
        self._rooms.update(now_ms)

    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.page("Watch", self.back, str(self._address), theme.MAGENTA)
        self._draw_rooms(ui)
        ui.caption("Live now, best first", (_MATCHES.x, BODY.y + 4))
        if self._live.value is None:
            self._live.draw_absence(ui, _MATCHES, "the live matches")
            return
        for match, row in self._match_pages.show(ui, _MATCHES, self._live.value.matches, _NO_MATCHES):
            self._draw_match(ui, row, match)

    def _draw_match(self, ui: Ui, row: Rect, match: LiveMatch) -> None:
        accent = VIEWS[match.game].accent if match.game in VIEWS else theme.MUTED
        ui.card(row, match.match, partial(self._watch, match=match.match), accent, priority=1)
        more = f" · {len(match.players)} players" * (len(match.players) > 2)
        ui.text(games.title(match.game) + more, (row.x + 18, row.y + 18), 15, accent, bold=True, max_width=500)
        if match.spectators:
            at = row.right - 18, row.y + 18
            drawn = ui.text(f"{match.spectators} watching", at, 15, theme.MUTED, "midright", max_width=200)
            ui.icon(icons.EYE, (drawn.x - 16, drawn.centery), 10, theme.MUTED)
        leaders = sorted(enumerate(match.players), key=lambda entry: -entry[1].score)[:2]
        cells = columns(Rect(row.x + 18, row.y + 30, row.width - 36, row.height - 34), 2, 40)
        for (seat, player), cell in zip(sorted(leaders, key=lambda entry: entry[0]), cells, strict=False):
            ui.seat(seat, (cell.x + 9, cell.centery), 9)
            colour = theme.SEAT_COLOURS[seat]
            drawn = ui.text(f"{player.score:,}", cell.midright, colour=colour, anchor="midright", max_width=110)
            ui.text(player.name, (cell.x + 28, cell.centery), max_width=drawn.x - cell.x - 40)

    def _draw_rooms(self, ui: Ui) -> None:
        ui.caption("Follow a room", (_SIDE.x, BODY.y + 4))
        field = Rect(_SIDE.x, _SIDE.y, _SIDE.width - 136, theme.CONTROL_HEIGHT)
        self._code.draw(ui, field, self._watch_by_code)
        ui.button((field.right + 8, field.y, 128, field.height), "Watch", self._watch_by_code)
        listing = Rect(_SIDE.x, field.bottom + 16, _SIDE.width, _SIDE.height - 2 * (field.height + 16))
        rooms = self._rooms.value.rooms if self._rooms.value else ()
        for room, row in self._room_pages.show(ui, listing, rooms, _NO_ROOMS):
            self._draw_room(ui, row, room)
        box = field.move_to(width=_SIDE.width, bottom=_SIDE.bottom)
        ui.button(box, "TV mode", self._start_tv, colour=theme.MAGENTA, icon=icons.EYE)

    def _draw_room(self, ui: Ui, row: Rect, room: RoomView) -> None:
        ui.card(row, f"room {room.code}", partial(self._watch, room=room.code))
        ui.text(room.code, (row.x + 18, row.centery), theme.LARGE, theme.GOLD, bold=True)
        ui.text(games.title(room.game), (row.x + 110, row.centery - 12), 19, max_width=row.width - 124)
        state = counted(len(room.members), "player") + " · playing" * bool(room.match)
        ui.text(state, (row.x + 110, row.centery + 14), 15, theme.MUTED, max_width=row.width - 124)

    def _watch(self, match: str | None = None, room: str | None = None) -> None:
        self.app.push(SpectateScreen(self.app, self._address, match, room))

    def _watch_by_code(self) -> None:
        self._watch(room=clean_code(self._code.value))

    def _start_tv(self) -> None:
        room = clean_code(self._code.value) if self._code.value.strip() else None
        self.app.push(SpectateScreen(self.app, self._address, room=room, tv=True))
