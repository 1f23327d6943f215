"""A room: its seats and watchers, the tally, ready-up and the owner's controls."""

from functools import partial
from itertools import count
from math import ceil

from deadheat_client.bots import SKILLS
from deadheat_client.hosting.children import Child, start_bot
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import counted, shares_name
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import Confirm
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.screens.bot_match import bot_name
from deadheat_client.window.screens.guide import GuideScreen
from deadheat_client.window.screens.member import MemberDialog
from deadheat_client.window.screens.people import draw_name
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_client.window.visit import Visit
from deadheat_protocol.api import Member, RoomView
from deadheat_protocol.messages import LeaveRoom, Ready, SetRoom
from deadheat_protocol.rules import MAX_SEATS


class RoomScreen(Screen):
    def __init__(self, app: App, visit: Visit, room: RoomView) -> None:
        super().__init__(app)
        self.code = room.code
        self._visit, self._room = visit, room
        self._bots: dict[str, Child] = {}
        """Those that this window runs, by name."""
        self._arriving: list[str] = []
        self._watchers = Pager(2, key="watchers")

    def update(self, now_ms: float) -> None:
        self._room = room = self._visit.now.status.room or self._room
        self.refresh_ms = None if room.starts_in_ms is None else 250
        names = {member.name for member in room.members}
        self._arriving = [name for name in self._arriving if name not in names]
        for name, bot in list(self._bots.items()):
            if name in self._arriving and not bot.running:
                self._arriving.remove(name)
                self._bots.pop(name).check()
            elif name not in self._arriving and name not in names:
                self._bots.pop(name).stop(wait=False)

    def back(self) -> None:
        if self._bots or any(member.wins for member in self._room.members if member.id == self._visit.your_id):
            detail = "Your wins leave the tally, and any bots that you added go with you."
            self.app.push(Confirm(self.app, "Leave the room?", detail, "Leave", self._leave))
        else:
            self._leave()

    def closed(self) -> None:
        for bot in self._bots.values():
            bot.stop(wait=False)

    def draw(self, ui: Ui, now_ms: float) -> None:
        room = self._room
        ui.page("Room", self.back, colour=theme.MAGENTA)
        code = ui.text(" ".join(room.code), (BODY.right, 58), 60, theme.GOLD, "midright", bold=True, glow=True)
        ui.text("Friends join with the code", (code.x - 24, 60), theme.SMALL, theme.MUTED, "midright")
        self._draw_seats(ui, Rect(BODY.x, BODY.y, 680, 396))
        self._draw_watchers(ui, Rect(BODY.x, BODY.y + 412, 680, 176))
        side = Rect(BODY.right - 464, BODY.y, 464, BODY.height)
        self._draw_game(ui, side)
        self._draw_ready(ui, side.move_to(height=150, bottom=side.bottom), now_ms)

    @property
    def _owned(self) -> bool:
        return self._room.owner == self._visit.your_id

    def _draw_seats(self, ui: Ui, area: Rect) -> None:
        seated = [member for member in self._room.members if member.seated]
        boxes = [box for row in rows(area, MAX_SEATS // 2, 12) for box in columns(row, 2, 12)]
        for seat, (member, box) in enumerate(zip(seated, boxes, strict=False)):
            self._draw_plate(ui, box, member)
            ui.seat(seat, (box.x + 30, box.centery), 15)
            self._draw_name(ui, member, (box.x + 60, box.centery - 16), box.width - 72)
            state, ink = ("READY", theme.GREEN) if member.ready else ("not ready", theme.MUTED)
            state, ink = ("reconnecting", theme.ORANGE) if member.away else (state, ink)
            ui.text(state, (box.x + 60, box.centery + 18), theme.SMALL, ink, bold=member.ready)
            tally = theme.GOLD if member.wins else theme.MUTED
            ui.text(counted(member.wins, "win"), (box.right - 16, box.centery + 18), theme.SMALL, tally, "midright")
        arriving = iter(self._arriving)
        for box in boxes[len(seated) :]:
            name = next(arriving, None)
            ui.panel(box, None)
            label, ink = (f"Starting {name}…", theme.TEXT) if name else ("open seat", theme.dim(theme.MUTED, 0.6))
            ui.text(label, box.center, theme.SMALL, ink, "center")

    def _draw_watchers(self, ui: Ui, area: Rect) -> None:
        watchers = [member for member in self._room.members if not member.seated]
        ui.caption(f"Watching ({len(watchers)})", (area.x, area.y + 8))
        lines = [watchers[start : start + 2] for start in range(0, len(watchers), 2)]
        advice = "Pick a player to swap or remove them." if self._owned else "The owner swaps them in."
        empty = f"Anyone past {MAX_SEATS} watches from here.\n{advice}"
        area = Rect(area.x, area.y + 28, area.width, area.height - (28 if lines else 48))
        for line, row in self._watchers.show(ui, area, lines, empty):
            for member, box in zip(line, columns(row, 2, 12), strict=False):
                self._draw_plate(ui, box, member)
                ui.icon(icons.EYE, (box.x + 30, box.centery), 14, theme.MUTED)
                self._draw_name(ui, member, (box.x + 60, box.centery), box.width - 72)

    def _draw_plate(self, ui: Ui, box: Rect, member: Member) -> None:
        if self._owned:
            ui.card(box, member.id, lambda: self.app.push(MemberDialog(self.app, self._visit, self._room, member)))
        else:
            ui.panel(box)

    def _draw_name(self, ui: Ui, member: Member, at: tuple[float, float], width: float) -> None:
        crown = 30 * (member.id == self._room.owner)
        if crown:
            ui.icon(icons.CROWN, (at[0] + 11, at[1]), 11, theme.GOLD)
        ink = theme.GREEN if member.id == self._visit.your_id else theme.TEXT
        draw_name(
            ui, member, (at[0] + crown, at[1]), width - crown, ink, tagged=shares_name(member, self._room.members)
        )

    def _draw_game(self, ui: Ui, side: Rect) -> None:
        room, request = self._room, self._visit.request
        picks = side.move_to(height=188)
        if self._owned:
            offered = [game for game in VIEWS if game in self._visit.now.games]
            for game, row in zip(offered, rows(picks, len(offered), 10), strict=True):
                chosen, pick = game == room.game, partial(request, SetRoom(game, room.locked))
                mark, accent = icons.TICK if chosen else None, VIEWS[game].accent
                ui.button(row, games.title(game), pick, colour=accent, icon=mark, primary=chosen, priority=-1)
            lock = Rect(side.x, picks.bottom + 16, side.width, theme.CONTROL_HEIGHT)
            ui.toggle(lock, "Locked: by code only", room.locked, lambda locked: request(SetRoom(room.game, locked)))
            ui.caption("Add a bot", (side.x, lock.bottom + 22))
            full = sum(member.seated for member in room.members) + len(self._arriving) >= MAX_SEATS
            for skill, box in zip(SKILLS, columns((side.x, lock.bottom + 40, side.width, 48), 3, 10), strict=True):
                ui.button(box, skill.title(), None if full else partial(self._add_bot, skill), icon=icons.BOT, size=19)
        elif room.game in VIEWS:
            ui.panel(side.move_to(height=344))
            games.draw_picture(ui, (side.x + 10, side.y + 10, side.width - 20, 232), room.game)
            accent = VIEWS[room.game].accent
            ui.text(games.title(room.game).upper(), (side.x + 20, side.y + 274), theme.LARGE, accent, bold=True)
            ui.text("The owner picks the game.", (side.x + 20, side.y + 312), theme.SMALL, theme.MUTED)
        if room.game in VIEWS:
            ui.button((side.x, side.y + 356, side.width, 40), "How to play", self._open_guide, size=19)

    def _draw_ready(self, ui: Ui, box: Rect, now_ms: float) -> None:
        you = next((member for member in self._room.members if member.id == self._visit.your_id), None)
        ui.paragraph(self._state(you, now_ms), box.move_to(height=66), 19, theme.TEXT, centred=True)
        place = box.move_to(height=76, bottom=box.bottom)
        if you and you.seated:
            label, colour = ("Not ready", theme.ORANGE) if you.ready else ("Ready", theme.GREEN)
            toggle = partial(self._visit.request, Ready(not you.ready))
            ui.button(place, label, toggle, colour=colour, primary=True, size=theme.LARGE, key="ready")
        elif match := self._room.match:
            ui.button(place, "Watch", partial(self._visit.watch, match), icon=icons.EYE, primary=True, size=theme.LARGE)

    def _state(self, you: Member | None, now_ms: float) -> str:
        room, now = self._room, self._visit.now
        seated = [member for member in room.members if member.seated]
        unready = sum(not member.ready for member in seated)
        if now.phase != "online":
            return "Reconnecting to the server…"
        if room.match:
            return "A match is being played. The next starts after it."
        if room.starts_in_ms is not None:
            left_s = max(ceil((room.starts_in_ms - (now_ms - now.status_ms)) / 1000), 0)
            return f"Starting in {left_s} s, without anyone who is not ready."
        if you and not you.seated:
            return "You will watch the next match. Ask the owner for a seat."
        if len(seated) < 2:
            return f"A match takes two. Read out the code{', or add a bot' if self._owned else ''}."
        return f"Waiting for {counted(unready, 'player')} to get ready." if unready else "Starting…"

    def _open_guide(self) -> None:
        self.app.push(GuideScreen(self.app, self._room.game, offer_play=False))

    def _add_bot(self, skill: str) -> None:
        taken = {*self._bots, *(member.name for member in self._room.members)}
        name = next(name for number in count(1) if (name := f"{bot_name(skill)} {number}") not in taken)
        self._bots[name] = start_bot(self._visit.address, self._room.game, skill=skill, room=self.code, name=name)
        self._arriving.append(name)

    def _leave(self) -> None:
        self._visit.request(LeaveRoom())
        self.close()
