"""How a feature, such as tournaments, takes its place in the lobby."""

from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action


class LobbyPart:
    """A feature's part of the lobby screen. One of each in `lobby.PARTS` is made for every visit to a server."""

    def __init__(self, lobby: Model, visit: Visit) -> None:
        self.lobby, self.app, self.visit = lobby, lobby.app, visit

    @property
    def action(self) -> Action | None:
        """The feature's button in the lobby."""
        return None

    @property
    def home(self) -> Model | None:
        """The feature's own screen, which stays open under a match or an offer, and is there again afterwards."""
        return None

    def update(self, now_ms: float) -> None:
        """Follow the visit's news. It is called whatever is on top, even a match."""

    def open_link(self, link: str) -> bool:
        """Open a path on this server, such as a letter in the inbox has. True if it was one of this feature's."""
        return False

    def match_model(self) -> Model | None:
        """What shows the match that the session has just joined, if that is this feature's and no plain versus."""
        return None
