"""Between matches: how to join, and the room's tally or the rankings."""

from deadheat_client.address import Address
from deadheat_client.net.api import Api
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, rows
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import counted, shares_name
from deadheat_client.window.feed import Feed
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.screens.people import draw_name
from deadheat_client.window.screens.player import rating_text
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_protocol.api import Rankings, RoomView

_POLL_MS = 4000
_TURN_MS = 8000
_ROWS = 8

_JOIN = Rect(BODY.x, 150, 520, 470)
_BOARD = Rect(_JOIN.right + 32, _JOIN.y, BODY.right - _JOIN.right - 32, _JOIN.height)


class Intermission:
    def __init__(self, screen: Screen, address: Address, code: str | None, room: Feed[RoomView] | None) -> None:
        self._address, self._code, self._room = address, code, room
        api = Api(address)
        self._info = Feed(screen, api.info, _POLL_MS)
        self._rankings = Feed(screen, lambda: [api.rankings(game, 0, _ROWS) for game in self._games], _POLL_MS)
        self._games = list(VIEWS)
        self._featured_at: float | None = None

    @property
    def join_address(self) -> str:
        """The server's own word for it, since this window may have dialled loopback."""
        info = self._info.value
        return info.addresses[0] if info and info.addresses else str(self._address)

    @property
    def invitation(self) -> str:
        return f"Join at {self.join_address}" + (f" · room {self._code}" if self._code else "")

    def feature(self, game: str) -> None:
        """Begin the next round of rankings with this game's, fetched afresh."""
        self._games = sorted(self._games, key=lambda other: other != game)
        self._featured_at = None
        self._rankings.reload()

    def update(self, now_ms: float) -> None:
        self._info.update(now_ms)
        if self._room is None:
            self._rankings.update(now_ms)

    def draw(self, ui: Ui, now_ms: float) -> None:
        info = self._info.value
        ui.text("DEAD HEAT", (BODY.x, 64), 56, theme.GREEN, bold=True, glow=True)
        if info:
            ui.text(info.name, (BODY.right, 50), theme.LARGE, anchor="midright", bold=True, max_width=700)
            ui.text(f"{counted(info.online, 'player')} here", (BODY.right, 84), colour=theme.MUTED, anchor="midright")
        self._draw_invitation(ui)
        if self._room:
            self._draw_tally(ui, self._room)
        else:
            self._draw_rankings(ui, now_ms)
        waiting = "Waiting for the next match" if info else f"Waiting for the server at {self._address}"
        drawn = ui.text(waiting, (BODY.centerx + 40, 662), colour=theme.MUTED, anchor="center", max_width=760)
        ui.spinner((drawn.x - 48, 662), now_ms)

    def _draw_invitation(self, ui: Ui) -> None:
        ui.panel(_JOIN, theme.mix(theme.BLACK, theme.PANEL, 0.6))
        ui.frame(_JOIN, theme.GREEN, 0.7)
        x, y, width = _JOIN.centerx, _JOIN.y + (64 if self._code else 150), _JOIN.width - 40
        ui.caption("Join at", (x, y), anchor="center")
        size = next((size for size in (56, 44, 36, 28) if ui.width(self.join_address, size) <= width), theme.BODY)
        ui.text(self.join_address, (x, y + 58), size, theme.GREEN, "center", bold=True, glow=True, max_width=width)
        if self._code:
            ui.caption("Room code", (x, y + 140), anchor="center")
            ui.text(self._code, (x, y + 214), 104, theme.GOLD, "center", bold=True, glow=True)
        command = f"deadheat join {self.join_address}" + (f" --room {self._code}" if self._code else "")
        ui.paragraph(command, Rect(_JOIN.x + 20, _JOIN.bottom - 104, width, 84), theme.SMALL, centred=True)

    def _draw_tally(self, ui: Ui, feed: Feed[RoomView]) -> None:
        room = feed.value
        if room is None:
            feed.draw_absence(ui, _BOARD, f"room {self._code}")
            return
        ui.caption(f"Wins · next: {games.title(room.game)}", (_BOARD.x, _BOARD.y - 20), theme.GOLD)
        members = sorted(room.members, key=lambda member: -member.wins)
        for member, row in zip(members, rows(_BOARD, _ROWS, 6), strict=False):
            ui.panel(row)
            draw_name(ui, member, (row.x + 56, row.centery), row.width - 280, tagged=shares_name(member, members))
            if member.wins and member.wins == members[0].wins:
                ui.icon(icons.CROWN, (row.x + 28, row.centery), 12, theme.GOLD)
            state = "away" if member.away else "ready" if member.ready else "" if member.seated else "watching"
            colour = theme.GREEN if state == "ready" else theme.MUTED
            ui.text(state, (row.right - 100, row.centery), theme.SMALL, colour, "midright")
            at = row.right - 20, row.centery
            ui.text(str(member.wins), at, theme.LARGE, theme.GOLD, "midright", bold=True, max_width=70)

    def _draw_rankings(self, ui: Ui, now_ms: float) -> None:
        if self._rankings.value is None:
            self._rankings.draw_absence(ui, _BOARD, "the rankings")
            return
        tables: list[Rankings] = [table for table in self._rankings.value if table.players]
        if not tables:
            ui.panel(_BOARD, None)
            ui.paragraph("No rankings yet.\nJoin and find a match to be the first.", _BOARD, centred=True)
            return
        self._featured_at = self._featured_at or now_ms
        table = tables[int((now_ms - self._featured_at) / _TURN_MS) % len(tables)]
        ui.caption(f"Rankings · {games.title(table.game)}", (_BOARD.x, _BOARD.y - 20), theme.GOLD)
        for player, row in zip(table.players, rows(_BOARD, _ROWS, 6), strict=False):
            ui.panel(row)
            ui.text(str(player.rank), (row.x + 28, row.centery), colour=theme.MUTED, anchor="center", max_width=48)
            draw_name(ui, player, (row.x + 56, row.centery), row.width - 200, tagged=shares_name(player, table.players))
            at = row.right - 20, row.centery
            ui.text(rating_text(player), at, theme.LARGE, theme.GOLD, "midright", bold=True, max_width=120)
