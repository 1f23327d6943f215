"""A server's lobby: the queue, its rooms and who is here."""

from functools import partial
from math import inf

from msgspec.structs import replace

from deadheat_client import links, routes
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.about import owners_welcome
from deadheat_client.presentation.screens.account.part import AccountPart
from deadheat_client.presentation.screens.challenge import ChallengePart
from deadheat_client.presentation.screens.daily.part import DailyPart
from deadheat_client.presentation.screens.dialogs import waiting_page
from deadheat_client.presentation.screens.fair_play import FairPlayPart
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.friends.part import FriendsPart
from deadheat_client.presentation.screens.ghosts.part import GhostPart
from deadheat_client.presentation.screens.inbox import InboxPart
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.people import own_name
from deadheat_client.presentation.screens.phrases import PhrasePart
from deadheat_client.presentation.screens.player import PlayerModel
from deadheat_client.presentation.screens.queue import QueueModel
from deadheat_client.presentation.screens.rankings import RankingsModel
from deadheat_client.presentation.screens.season import SeasonPart
from deadheat_client.presentation.screens.settings import settings_action
from deadheat_client.presentation.screens.sharing import SharedLink
from deadheat_client.presentation.screens.tournaments.listing import TournamentsPart
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.screens.visiting import VisitingModel
from deadheat_client.presentation.screens.watching.live import LiveModel
from deadheat_client.presentation.ui.controls import Action, Card, Field
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Line, Row, Stack, Text, Widget, muted, section
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.names import clean_code, printable
from deadheat_protocol.text.people import player_count
from deadheat_protocol.text.results import game_title
from deadheat_protocol.wire.messages import Cancel, CreateRoom, JoinRoom

PARTS: tuple[type[LobbyPart], ...] = (
    InboxPart,
    FriendsPart,
    TournamentsPart,
    DailyPart,
    SeasonPart,
    FairPlayPart,
    ChallengePart,
    PhrasePart,
    GhostPart,
    AccountPart,
)

_MOST_ROOMS = 20
_LAN_POLL_MS = 2000
_PUBLIC_POLL_MS = 10_000
_TICKET_MS = 500
"""A link into the queue opens the lobby when the server has taken the ticket, or else after this long."""


class LobbyModel(VisitingModel):
    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app, visit)
        address, every_ms = visit.address, _LAN_POLL_MS if visit.address.local else _PUBLIC_POLL_MS
        self.info = Feed.of(self, address, routes.info)
        self.rooms = Feed.of(self, address, routes.rooms, every_ms)
        self.queue = QueueModel(self, visit)
        self.parts = [part(self, visit) for part in PARTS]
        self.link = SharedLink(self, address, links.play)
        self._opens_ms, self._has_opened = inf, False

    @property
    def waiting_for(self) -> str | None:
        """What the player is waiting for, while the lobby cannot be shown."""
        now = self.visit.now
        if now.phase == "online" and self._has_opened:
            return None
        waits = tr_later("Reconnecting to {server}") if self._has_opened else tr_later("Logging in to {server}")
        return tr(waits, server=self.visit.address)

    @property
    def path(self) -> str:
        return "/play"

    def layout(self, now_ms: float) -> Screen:
        now = self.visit.now
        if self.waiting_for or now.you is None:
            return waiting_page(self.waiting_for or "", self.close)
        people, game = self.part(FriendsPart), self.queue.first_game
        personal = self.part(InboxPart).news, people.listing_question(), people.friends(game)
        places = (
            *(part.action for part in self.parts if not isinstance(part, AccountPart)),
            people.finder(game),
            Action("watch", tr("Watch"), self.opener(LiveModel, self.visit.address), icon=icons.EYE),
            Action("rankings", tr("Rankings"), self._open_rankings, icon=icons.BARS),
        )
        profile = Action("own_profile", tr("Your profile"), partial(self.open_player, now.you.id))
        return Page(
            printable(now.server_name),
            self.back,
            self.part(TournamentsPart).coming_up(),
            Columns(Stack(self.queue.layout(now_ms), personal), self._rooms()),
            Row(places),
            owners_welcome(self, self.visit.address, self.info.value),
            people.others(game),
            Row(
                own_name(self, now.you.name), profile, self.part(AccountPart).action, settings_action(self), small=True
            ),
            colour=theme.MAGENTA,
        )

    def _rooms(self) -> Widget:
        create = partial(self.visit.request, CreateRoom(self.queue.first_game))
        rooms = (
            Card(
                "room",
                room.code,
                partial(self.join_room, room.code),
                Line(
                    Text(room.code, "bold", theme.MAGENTA),
                    game_title(room.game),
                    muted(player_count(len(room.members))),
                    wide=1,
                ),
                colour=theme.MAGENTA,
            )
            for room in (self.rooms.value.rooms[:_MOST_ROOMS] if self.rooms.value else ())
        )
        return section(
            tr("Play with friends"),
            Action("create_room", tr("Create a room"), create, colour=theme.MAGENTA),
            Field("room_code", tr("Room code"), tr("Join"), self.join_room, hint="KRMX", capitals=True),
            self.link.invitation(tr("Friends join at")),
            rooms,
        )

    def join_room(self, typed: str) -> None:
        """Join a room by its code or its link. A tournament's code opens that tournament."""
        code = typed.partition("/rooms/")[2].partition("?")[0] or typed
        if not self.part(TournamentsPart).takes_code(code):
            self.visit.request(JoinRoom(clean_code(code)))

    def open_player(self, player: str) -> None:
        self.app.push(PlayerModel(self.app, self.visit.address, player, None, self.visit.your_id))

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        now = self.visit.now
        self.visit.play_with(self.app.device.input)
        self.queue.update(now_ms)
        if now.server_name and self.profile.saved.last_server_name != now.server_name:
            self.profile.change(lambda saved: replace(saved, last_server_name=now.server_name))
        if now.phase == "online" and not self._has_opened:
            self._open_when_ready(now_ms)
        self.refresh_ms = theme.SPINNER_MS if now.status.queued or self.waiting_for else None
        if self.on_top and now.phase == "online":
            self.info.update(now_ms)
            self.rooms.update(now_ms)
            self.link.update(now_ms)

    def _open_when_ready(self, now_ms: float) -> None:
        """Someone who has asked for a match must not be offered one again, for the moment that the answer takes."""
        awaits_ticket = self.visit.last_queued and not self.visit.now.status.queued and self.on_top
        self._opens_ms = min(self._opens_ms, now_ms + _TICKET_MS if awaits_ticket else now_ms)
        if now_ms >= self._opens_ms:
            self._has_opened = True
            self.app.redraw()

    def back(self) -> None:
        if self.visit.now.status.queued and self.visit.now.phase == "online":
            self.visit.request(Cancel())
        else:
            self.close()

    def _open_rankings(self) -> None:
        self.app.push(RankingsModel(self.app, self.visit.address, self.queue.first_game, self.visit.your_id))
