"""The model at the bottom of a page's stack, and the way from a link to the models above it."""

from functools import partial

from deadheat_client.browser.platform import PagePlatform
from deadheat_client.links import Destination
from deadheat_client.presentation.models.daily.part import DailyPart
from deadheat_client.presentation.models.lobby import LobbyModel
from deadheat_client.presentation.models.menu import MenuModel
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.tournaments.listing import TournamentsPart
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.models.watching.replays import OpenReplayModel
from deadheat_client.presentation.models.watching.spectate import SpectateModel
from deadheat_protocol.names import clean_code
from deadheat_protocol.wire.messages import JoinRoom, Queue


class PageMenuModel(MenuModel):
    """The menu, with one server to join."""

    def __init__(self, app: App, platform: PagePlatform) -> None:
        super().__init__(app)
        self._platform = platform
        self.join = Action("Play online", partial(self.open, Destination("play")))

    def open(self, to: Destination) -> None:
        app, server = self.app, self._platform.server
        if to.page == "match":
            app.push(SpectateModel(app, server, to.match))
        elif to.page == "tv":
            app.push(SpectateModel(app, server, room=to.room, tv=True, tournament=to.tournament))
        else:
            self._visit(to)

    def back(self) -> None:
        self._platform.page.leave("/")

    def _visit(self, to: Destination) -> None:
        visit = Visit(self.platform, self._platform.server, self.app.name)
        self.app.push(lobby := LobbyModel(self.app, visit))
        if to.tournament:
            lobby.part(TournamentsPart).open(to.tournament)
        elif to.page == "daily":
            lobby.part(DailyPart).open(to.game)
        if held := self.profile.held_seat([visit.address]):
            visit.claim(held.seat)
        elif to.room:
            visit.request(JoinRoom(clean_code(to.room)))
        elif to.game and to.page == "play":
            visit.request(Queue((to.game,)))


class InsetModel(Model):
    """A picture within one of the server's pages: a match's replay, or else the best live match. It starts silent."""

    def __init__(self, app: App, platform: PagePlatform, match: str | None) -> None:
        super().__init__(app)
        self.sound.mute_this_window()
        if match:
            self.open_match = self.opener(OpenReplayModel, match=match, address=platform.server)
        else:
            self.open_match = self.opener(SpectateModel, platform.server)
        self.watch = Action("Watch the replay" if match else "Watch", self.open_match)

    def back(self) -> None:
        """There is nowhere to go."""

    def closed(self) -> None:
        self.sound.follow_profile()
