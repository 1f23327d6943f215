"""A room: its seats and watchers, the tally, ready-up and the owner's controls."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import NamedTuple

from deadheat_client import links
from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.guide import GuideModel
from deadheat_client.presentation.models.match.rematch import room_score, room_winner
from deadheat_client.presentation.models.member import MemberModel
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.phrases import phrase_actions
from deadheat_client.presentation.models.room_options import RoomOptionsModel
from deadheat_client.presentation.models.sharing import SharedLink
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import Name, counted
from deadheat_protocol.bots import SKILLS
from deadheat_protocol.rules import MAX_SEATS
from deadheat_protocol.wire.api import Member, RoomView
from deadheat_protocol.wire.messages import AddBot, LeaveRoom, Ready, RoomOptions, SetRoom


class MemberRow(NamedTuple):
    name: Name
    marker: int | None
    """The colour and shape of one who is seated."""
    owner: bool
    you: bool
    state: str
    state_colour: Colour
    ready: bool
    score: str
    scored: bool
    manage: Callable[[], None] | None
    """For the room's owner."""


class RoomModel(Model):
    title, code_label, add_bot_label = "Room", "Friends join with the code", "Add a bot"

    def __init__(self, app: App, visit: Visit, room: RoomView) -> None:
        super().__init__(app)
        self.room, self._visit = room, visit
        self.link = SharedLink(self, visit.address, lambda address: links.room(address, self.room.code))

    @property
    def owned(self) -> bool:
        return self.room.owner == self._visit.your_id

    @property
    def you(self) -> Member | None:
        return next((member for member in self.room.members if member.id == self._visit.your_id), None)

    @property
    def seated(self) -> list[MemberRow]:
        return self._rows([member for member in self.room.members if member.seated])

    @property
    def watchers(self) -> list[MemberRow]:
        return self._rows([member for member in self.room.members if not member.seated])

    @property
    def watchers_heading(self) -> str:
        watching = sum(not member.seated for member in self.room.members)
        return f"Watching ({watching})" + ", and taking turns" * self.room.turns

    @property
    def no_watchers(self) -> str:
        advice = "Pick a player to swap or remove them." if self.owned else "The owner swaps them in."
        return f"Anyone past {MAX_SEATS} watches from here.\n{advice}"

    @property
    def race(self) -> tuple[str, Colour]:
        """What is being played for, or who has won it."""
        room = self.room
        if won := room_winner(room):
            return won, theme.GOLD
        unit, matches = "point" if room.by_place else "win", "match" if room.played == 1 else "matches"
        goal = f"First to {counted(room.first_to, unit)}" if room.first_to else f"Counting {unit}s"
        return goal + f" · {room.played} {matches} played" * bool(room.played), theme.TEXT

    @property
    def invitation(self) -> str:
        if self.room.closed:
            return "The door is closed"
        return "By link or code only" if self.room.locked else "Listed in the lobby"

    @property
    def playlist_note(self) -> str:
        playlist, game = self.room.playlist, self.room.game
        if len(playlist) < 2 or game not in playlist:
            return "Pick the game, or several in the options." if self.owned else "The owner picks the game."
        at = playlist.index(game)
        return "Then " + ", ".join(map(wording.title, playlist[at + 1 :] + playlist[:at]))

    @property
    def games(self) -> dict[str, str]:
        """The titles that the owner can pick from."""
        return {game: wording.title(game) for game in VIEWS if game in self._visit.now.games}

    @property
    def add_bot(self) -> list[Action]:
        full = sum(member.seated for member in self.room.members) >= MAX_SEATS
        return [
            Action(skill.title(), None if full else partial(self._visit.request, AddBot(skill))) for skill in SKILLS
        ]

    @property
    def options(self) -> Action:
        return Action("Options", self.opener(RoomOptionsModel, self._visit, self.room))

    @property
    def hold(self) -> Action:
        held = self.room.held
        return Action("Lift hold" if held else "Hold", partial(self._visit.request, RoomOptions(held=not held)))

    @property
    def guide(self) -> Action:
        return Action("How to play", self.opener(GuideModel, self.room.game, offer_play=False))

    @property
    def phrases(self) -> list[Action]:
        return phrase_actions(self._visit)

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
        if room.held:
            return f"{'You are' if self.owned else 'The owner is'} holding the next match."
        if room.starts_in_ms is not None:
            left_s = max(ceil((room.starts_in_ms - (now_ms - now.status_ms)) / 1000), 0)
            return f"Starting in {left_s} s, without anyone who is not ready."
        if you and not you.seated:
            advice = "Pick yourself to take a seat." if self.owned else "Ask the owner for a seat."
            return f"You will watch the next match. {'Watchers take turns.' if room.turns else advice}"
        if len(seated) < 2:
            return f"A match takes two. Share the link{', or add a bot' * self.owned}."
        return f"Waiting for {counted(unready, 'player')} to get ready." if unready else "Starting…"

    def pick_game(self, game: str) -> None:
        self._visit.request(SetRoom(game, self.room.locked))

    def update(self, now_ms: float) -> None:
        self.room = self._visit.now.status.room or self.room
        self.refresh_ms = None if self.room.starts_in_ms is None else 250
        self.link.update(now_ms)

    def back(self) -> None:
        if all(member.bot or member is self.you for member in self.room.members):
            detail = "You are the last person here, so the room and its tally go too."
        else:
            detail = "Your seat may go to someone else. Your score stays in the tally, if you come back."
        self.app.push(Confirm(self.app, "Leave the room?", detail, "Leave", self._leave))

    def _rows(self, members: list[Member]) -> list[MemberRow]:
        return list(map(self._row, range(len(members)), members, wording.listed(members, self.room.members)))

    def _row(self, index: int, member: Member, name: Name) -> MemberRow:
        room = self.room
        state = ("READY", theme.GREEN) if member.ready else ("not ready", theme.MUTED)
        state = ("reconnecting", theme.ORANGE) if member.away else state
        # A server from before markers gives each its place among the seated.
        marker = index if member.seated and member.marker is None else member.marker
        manage = self.opener(MemberModel, self._visit, room, member) if self.owned else None
        owner, you = member.id == room.owner, member.id == self._visit.your_id
        total, score = room_score(room, member)
        return MemberRow(name, marker, owner, you, *state, member.ready, score, bool(total), manage)

    def _leave(self) -> None:
        self._visit.request(LeaveRoom())
        self.close()
