"""A room: its seats and watchers, the tally, ready-up and the owner's controls."""

from functools import partial
from math import ceil

from deadheat_client import links
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.friends.circle import around_of
from deadheat_client.presentation.screens.friends.online import InviteModel
from deadheat_client.presentation.screens.games import accent_of, thumbnail
from deadheat_client.presentation.screens.guide import GuideModel
from deadheat_client.presentation.screens.member import MemberModel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.phrases import phrase_actions
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.room_options import RoomOptionsModel
from deadheat_client.presentation.screens.room_words import ready_action, room_score, room_target, room_winner
from deadheat_client.presentation.screens.settings import player_row
from deadheat_client.presentation.screens.sharing import SharedLink
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action, Card, Choice
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import (
    Columns,
    Line,
    NameTag,
    Panel,
    Row,
    Stack,
    Symbol,
    Text,
    Widget,
    muted,
    seat_mark,
    section,
)
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.bots import SKILLS
from deadheat_protocol.language import tr, trn
from deadheat_protocol.rules import MAX_SEATS
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import Name, listed, skill_name
from deadheat_protocol.text.results import game_title
from deadheat_protocol.wire.api import Member, RoomView
from deadheat_protocol.wire.messages import AddBot, LeaveRoom, RoomOptions, SetRoom


class RoomModel(Model):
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
    def path(self) -> str:
        return f"/rooms/{self.room.code}"

    def layout(self, now_ms: float) -> Screen:
        room, you, request = self.room, self.you, self._visit.request
        names = dict(zip(room.members, listed(room.members), strict=True))
        seated = [self._member(member, name) for member, name in names.items() if member.seated]
        watchers = [self._member(member, name) for member, name in names.items() if not member.seated]
        watching = tr("Watching, and taking turns") if room.turns else tr("Watching")
        has_company = any(not member.bot and member is not you for member in room.members)
        can_invite = any(friend.room != room.code for friend in around_of(self._visit).friends)
        invite = Action("invite_friends", tr("Invite friends"), self.opener(InviteModel, self._visit, room.game))
        members = Stack(
            section(self._race, Columns(seated, least_em=14)),
            bool(watchers) and section(watching, Columns(watchers, least_em=14)),
            can_invite and Row(invite, small=True),
            has_company and Row(phrase_actions(self._visit, request), small=True),
        )
        door = (
            tr("The door is closed")
            if room.closed
            else tr("By link or code only")
            if room.locked
            else tr("Listed in the lobby")
        )
        main = ready_action(you, request) if you and you.seated else None
        if room.match and not main:
            main = Action("watch", tr("Watch"), partial(self._visit.watch, room.match), "primary", icon=icons.EYE)
        winner = room_winner(room)
        return Page(
            tr("Room {code}", code=room.code),
            self.back,
            Columns(Stack(self.link.invitation(door, room.code), members), self._game(), least_em=16, weights=(1.4, 1)),
            player_row(self),
            status=(winner and Text(winner, "bold", theme.GOLD, live=True), self.state(now_ms)),
            actions=main,
            colour=theme.MAGENTA,
        )

    def state(self, now_ms: float) -> str:
        """What the room is waiting for."""
        room, now, you = self.room, self._visit.now, self.you
        seated = [member for member in room.members if member.seated]
        if now.phase != "online":
            return tr("Reconnecting to the server…")
        if room.match:
            return tr("A match is being played. The next starts after it.")
        if room.held:
            return tr("You have paused the room.") if self.owned else tr("The owner has paused the room.")
        if room.starts_in_ms is not None:
            left_s = max(ceil((room.starts_in_ms - (now_ms - now.status_ms)) / 1000), 0)
            return tr("Starting in {seconds} s, without anyone who is not ready.", seconds=left_s)
        if you and not you.seated:
            advice = tr("Pick yourself to take a seat.") if self.owned else tr("Ask the owner for a seat.")
            return f"{tr('You will watch the next match.')} {tr('Watchers take turns.') if room.turns else advice}"
        if len(seated) < 2:
            return (
                tr("A match takes two. Share the link, or add a bot.")
                if self.owned
                else tr("A match takes two. Share the link.")
            )
        if unready := sum(not member.ready for member in seated):
            return trn("Waiting for {count} player to get ready.", "Waiting for {count} players to get ready.", unready)
        return tr("Starting…")

    @property
    def _race(self) -> str:
        """What the room's matches are being played for."""
        room = self.room
        goal = tr("Counting points") if room.by_place else tr("Counting wins")
        played = trn("{count} match played", "{count} matches played", room.played) if room.played else ""
        return figures.joined(tr("First to {target}", target=room_target(room)) if room.first_to else goal, played)

    def _member(self, member: Member, name: Name) -> Card:
        room, state = self.room, Text(tr("ready"), "muted", theme.GREEN) if member.ready else muted(tr("not ready"))
        if member.away:
            state = Text(tr("reconnecting"), "muted", theme.ORANGE)
        total, score = room_score(room, member)
        profile = None if member.bot else profile_opener(self, self._visit.address, member.id, room.game)
        return Card(
            "member",
            member.id,
            self.opener(MemberModel, self._visit, room, member) if self.owned else profile,
            Line(
                Symbol(icons.EYE, theme.MUTED) if member.marker is None else seat_mark(member.marker),
                NameTag(name, theme.GREEN if member is self.you else None),
                member.id == room.owner and Symbol(icons.CROWN, theme.GOLD, tr("The owner")),
                wide=1,
            ),
            Line(state if member.seated or member.away else Stack(), bool(total) and Text(score, "muted", theme.GOLD)),
        )

    def _game(self) -> Widget:
        """The next game. For the room's owner, also the controls that choose it and add bots."""
        room, request = self.room, self._visit.request
        guide = room.game in VIEWS and Action(
            "guide", tr("How to play"), self.opener(GuideModel, room.game, offer_play=False)
        )
        at = room.playlist.index(room.game) if room.game in room.playlist else 0
        later = ", ".join(map(game_title, room.playlist[at + 1 :] + room.playlist[:at]))
        then = muted(tr("Then {games}", games=later)) if later else None
        if not self.owned:
            title = Text(game_title(room.game), "large", accent_of(room.game))
            return Panel(room.game in VIEWS and thumbnail(room.game, 150), title, then, Row(guide))
        games = {game: game_title(game) for game in VIEWS if game in self._visit.now.games}
        bots = (
            Action("add_bot", skill_name(skill), partial(request, AddBot(skill)), icon=icons.BOT, subject=skill)
            for skill in SKILLS
        )
        pause = ("resume", tr("Resume")) if room.held else ("pause", tr("Pause"))
        return Stack(
            section(
                tr("Game"), Choice("game", tr("Game"), games, room.game, self.pick_game, accent_of(room.game)), then
            ),
            sum(member.seated for member in room.members) < MAX_SEATS and section(tr("Add a bot"), Row(bots)),
            Row(
                Action("options", tr("Options"), self.opener(RoomOptionsModel, self._visit, room)),
                Action(*pause, partial(request, RoomOptions(held=not room.held))),
                guide,
                small=True,
            ),
        )

    def pick_game(self, game: str) -> None:
        self._visit.request(SetRoom(game, self.room.locked))

    def update(self, now_ms: float) -> None:
        self.room = self._visit.now.status.room or self.room
        self.refresh_ms = None if self.room.starts_in_ms is None else 250
        self.link.update(now_ms)

    def back(self) -> None:
        if all(member.bot or member is self.you for member in self.room.members):
            detail = tr("You are the last person here, so the room and its tally go too.")
        else:
            detail = tr("Your seat may go to someone else. Your score stays in the tally, if you come back.")
        self.app.push(Confirm(self.app, tr("Leave the room?"), detail, tr("Leave"), self._leave))

    def _leave(self) -> None:
        self._visit.request(LeaveRoom())
        self.close()
