"""A room: its seats and watchers, the tally, ready-up and the owner's controls."""

from collections.abc import Callable
from functools import partial
from itertools import count
from math import ceil
from typing import NamedTuple

from deadheat_client.bots import SKILLS
from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.guide import GuideModel
from deadheat_client.presentation.models.match.bot import bot_name
from deadheat_client.presentation.models.member import MemberModel
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.platform import Child
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import Name, counted
from deadheat_protocol.api import Member, RoomView
from deadheat_protocol.messages import LeaveRoom, Ready, SetRoom
from deadheat_protocol.rules import MAX_SEATS


class MemberRow(NamedTuple):
    name: Name
    owner: bool
    you: bool
    state: str
    state_colour: Colour
    ready: bool
    wins: int
    manage: Callable[[], None] | None
    """For the room's owner."""


class RoomModel(Model):
    title, lock_label = "Room", "Locked: by code only"

    def __init__(self, app: App, visit: Visit, room: RoomView) -> None:
        super().__init__(app)
        self.room, self._visit = room, visit
        self.arriving: list[str] = []
        """The names of bots that have been started and are not yet members."""
        self._bots: dict[str, Child] = {}
        """Those that this client runs, by name."""

    @property
    def owned(self) -> bool:
        return self.room.owner == self._visit.your_id

    @property
    def seated(self) -> list[MemberRow]:
        return self._rows([member for member in self.room.members if member.seated])

    @property
    def watchers(self) -> list[MemberRow]:
        return self._rows([member for member in self.room.members if not member.seated])

    @property
    def no_watchers(self) -> str:
        advice = "Pick a player to swap or remove them." if self.owned else "The owner swaps them in."
        return f"Anyone past {MAX_SEATS} watches from here.\n{advice}"

    @property
    def games(self) -> dict[str, Action]:
        """For the owner to pick from."""
        return {
            game: Action(wording.title(game), partial(self._visit.request, SetRoom(game, self.room.locked)))
            for game in VIEWS
            if game in self._visit.now.games
        }

    @property
    def add_bot(self) -> list[Action]:
        if self.platform.desktop is None:
            return []
        full = sum(member.seated for member in self.room.members) + len(self.arriving) >= MAX_SEATS
        return [Action(skill.title(), None if full else partial(self._add_bot, skill)) for skill in SKILLS]

    @property
    def guide(self) -> Action:
        return Action("How to play", self.opener(GuideModel, self.room.game, offer_play=False))

    @property
    def you(self) -> Member | None:
        return next((member for member in self.room.members if member.id == self._visit.your_id), None)

    @property
    def ready(self) -> Action | None:
        if not (self.you and self.you.seated):
            return None
        label = "Not ready" if self.you.ready else "Ready"
        return Action(label, partial(self._visit.request, Ready(not self.you.ready)))

    @property
    def watch(self) -> Action | None:
        return Action("Watch", partial(self._visit.watch, self.room.match)) if self.room.match else None

    def state(self, now_ms: float) -> str:
        room, now, you = self.room, self._visit.now, self.you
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
            return f"A match takes two. Read out the code{', or add a bot' if self.owned and self.add_bot else ''}."
        return f"Waiting for {counted(unready, 'player')} to get ready." if unready else "Starting…"

    def set_locked(self, locked: bool) -> None:
        self._visit.request(SetRoom(self.room.game, locked))

    def update(self, now_ms: float) -> None:
        self.room = room = self._visit.now.status.room or self.room
        self.refresh_ms = None if room.starts_in_ms is None else 250
        names = {member.name for member in room.members}
        self.arriving = [name for name in self.arriving if name not in names]
        for name, bot in list(self._bots.items()):
            if name in self.arriving and not bot.running:
                self.arriving.remove(name)
                self._bots.pop(name).check()
            elif name not in self.arriving and name not in names:
                self._bots.pop(name).stop(wait=False)

    def back(self) -> None:
        if self._bots or (self.you and self.you.wins):
            detail = "Your wins leave the tally, and any bots that you added go with you."
            self.app.push(Confirm(self.app, "Leave the room?", detail, "Leave", self._leave))
        else:
            self._leave()

    def closed(self) -> None:
        for bot in self._bots.values():
            bot.stop(wait=False)

    def _rows(self, members: list[Member]) -> list[MemberRow]:
        return list(map(self._row, members, wording.listed(members, self.room.members)))

    def _row(self, member: Member, name: Name) -> MemberRow:
        state = ("READY", theme.GREEN) if member.ready else ("not ready", theme.MUTED)
        state = ("reconnecting", theme.ORANGE) if member.away else state
        manage = self.opener(MemberModel, self._visit, self.room, member) if self.owned else None
        owner, you = member.id == self.room.owner, member.id == self._visit.your_id
        return MemberRow(name, owner, you, *state, member.ready, member.wins, manage)

    def _add_bot(self, skill: str) -> None:
        taken = {*self._bots, *(member.name for member in self.room.members)}
        name = next(name for number in count(1) if (name := f"{bot_name(skill)} {number}") not in taken)
        self._bots[name] = self.desktop.start_bot(self._visit.address, self.room.game, skill, self.room.code, name)
        self.arriving.append(name)

    def _leave(self) -> None:
        self._visit.request(LeaveRoom())
        self.close()
