"""The ghosts' place in the lobby."""

from deadheat_client.links import destination_of
from deadheat_client.presentation.screens.ghosts.actions import open_race
from deadheat_client.presentation.screens.ghosts.away import AwayModel
from deadheat_client.presentation.screens.ghosts.versus import GhostVersusModel
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.model import Model
from deadheat_protocol.features.ghosts import ChallengeMissed, SendRun


class GhostPart(LobbyPart):
    """It shows every match that no other part claims, since any result can lead to a race. So it is listed last."""

    def update(self, now_ms: float) -> None:
        for missed in self.visit.take(ChallengeMissed):
            top = self.app.models[-1]
            if not (top.playing or top.overlay):
                self.app.push(AwayModel(self.app, self.visit, missed))

    def open_link(self, link: str) -> bool:
        to = destination_of(link)
        if to.page == "race" and to.match:
            open_race(self.app, self.visit, to.match, to.seat, start=True)
        elif to.page == "run" and to.player and to.game:
            self.visit.request(SendRun(to.player, to.game))
        else:
            return False
        return True

    def match_model(self) -> Model:
        return GhostVersusModel(self.app, self.visit)
