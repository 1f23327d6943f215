"""A server's lobby: the queue, its rooms and who is here."""

from deadheat_client import links, routes
from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.icons import Icon
from deadheat_client.presentation.models.challenge import ChallengePart
from deadheat_client.presentation.models.daily.part import DailyPart
from deadheat_client.presentation.models.fair_play import FairPlayPart
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.models.lobby_part import LobbyPart
from deadheat_client.presentation.models.model import Action, App
from deadheat_client.presentation.models.phrases import PhrasePart
from deadheat_client.presentation.models.player import PlayerModel
from deadheat_client.presentation.models.privacy import PrivacyModel
from deadheat_client.presentation.models.queue import QueueModel
from deadheat_client.presentation.models.rankings import RankingsModel
from deadheat_client.presentation.models.rename import RenameModel
from deadheat_client.presentation.models.settings import SettingsModel
from deadheat_client.presentation.models.sharing import SharedLink
from deadheat_client.presentation.models.tournaments.listing import TournamentsPart
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.models.visiting import VisitingModel
from deadheat_client.presentation.models.watching.live import LiveModel
from deadheat_client.presentation.wording import Name, counted
from deadheat_protocol.names import clean_code
from deadheat_protocol.wire.messages import Cancel, CreateRoom, JoinRoom

PARTS: tuple[type[LobbyPart], ...] = (TournamentsPart, DailyPart, FairPlayPart, ChallengePart, PhrasePart)

_LAN_POLL_MS = 2000
_PUBLIC_POLL_MS = 10_000


class LobbyModel(VisitingModel):
    friends_heading, rooms_heading, invitation = "Play with friends", "Open rooms", "Friends join at"
    no_rooms = "None open. Create one, or type a friend's code."
    no_people = "This server does not list its players. Find a match to meet one."

    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app, visit)
        address, every_ms = visit.address, _LAN_POLL_MS if visit.address.local else _PUBLIC_POLL_MS
        self.info = Feed.of(self, "who is here", address, routes.info, every_ms)
        self.rooms = Feed.of(self, "the rooms", address, routes.rooms, every_ms)
        self.queue = QueueModel(self, visit)
        self.parts = [part(self, visit) for part in PARTS]
        self.create_room = Action("Create a room", lambda: visit.request(CreateRoom(self.queue.first_game)))
        self.link = SharedLink(self, address, links.play)
        self.settings = Action("Settings", self.opener(SettingsModel))
        self.watch = Action("Watch", self.opener(LiveModel, address))
        self.rankings = Action("Rankings", self._open_rankings)
        self.own_profile = Action("Your profile", lambda: self.open_player(self.profile.player_id))

    @property
    def waiting_for(self) -> str | None:
        """What there is to show instead of the lobby."""
        now = self.visit.now
        if now.phase == "online" and now.you:
            return None
        return f"{'Reconnecting' if now.you else 'Logging in'} to {self.visit.address}"

    @property
    def places(self) -> list[tuple[Action, Icon | None]]:
        """The other screens that the lobby leads to."""
        parts = [(part.action, part.icon) for part in self.parts if part.action]
        return [*parts, (self.watch, icons.EYE), (self.rankings, icons.BARS), (self.own_profile, icons.PERSON)]

    @property
    def title(self) -> str:
        return self.visit.now.server_name

    @property
    def rename(self) -> Action:
        you = self.visit.now.you
        return Action(f"Playing as {you.name if you else self.app.name}", self.opener(RenameModel))

    @property
    def privacy(self) -> Action:
        return Action("Challenges", self.opener(PrivacyModel, self.visit))

    @property
    def people(self) -> list[Name]:
        return wording.listed(self.info.value.players if self.info.value else ())

    @property
    def people_heading(self) -> str:
        named = len(self.info.value.players) if self.info.value else 0
        return f"{counted(named or max(self.visit.now.crowd.online, 1), 'player')} here"

    def join_room(self, typed: str) -> None:
        """By its code or its link. A tournament's code does too."""
        code = typed.partition("/rooms/")[2].partition("?")[0] or typed
        if not self.part(TournamentsPart).takes_code(code):
            self.visit.request(JoinRoom(clean_code(code)))

    def open_player(self, player: str) -> None:
        self.app.push(PlayerModel(self.app, self.visit.address, player, self.queue.first_game, self.visit.your_id))

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        now = self.visit.now
        self.queue.update(now_ms)
        self.refresh_ms = theme.SPINNER_MS if now.status.queued or now.phase != "online" else None
        if self.on_top and now.phase == "online":
            self.info.update(now_ms)
            self.rooms.update(now_ms)
            self.link.update(now_ms)

    def back(self) -> None:
        if self.visit.now.status.queued and self.visit.now.phase == "online":
            self.visit.request(Cancel())
        else:
            self.close()

    def _open_rankings(self) -> None:
        self.app.push(RankingsModel(self.app, self.visit.address, self.queue.first_game, self.visit.your_id))
