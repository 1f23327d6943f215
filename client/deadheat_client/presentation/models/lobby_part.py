"""How a feature, such as tournaments, takes its place in the lobby."""

from deadheat_client.presentation.icons import Icon
from deadheat_client.presentation.models.model import Action, Model
from deadheat_client.presentation.models.visit import Visit


class LobbyPart:
    """One is made for each visit, from `lobby.PARTS`. It overrides what it needs."""

    icon: Icon | None = None

    def __init__(self, lobby: Model, visit: Visit) -> None:
        self.lobby, self.app, self.visit = lobby, lobby.app, visit

    @property
    def action(self) -> Action | None:
        """Its button in the lobby."""
        return None

    @property
    def home(self) -> Model | None:
        """A model of its own that stays open under a match or an offer, and is there again afterwards."""
        return None

    def update(self, now_ms: float) -> None:
        """Follow the visit's news. It is called whatever is on top, even a match."""

    def match_model(self) -> Model | None:
        """What shows the match that the session has just joined, if that is this feature's and no plain versus."""
        return None
