"""The daily challenge's place in the lobby."""

from deadheat_client.presentation import icons
from deadheat_client.presentation.screens.daily.attempt import TryModel
from deadheat_client.presentation.screens.daily.boards import DailyModel
from deadheat_client.presentation.screens.daily.tries import Tries
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.session import MatchSession
from deadheat_protocol.language import tr


class DailyPart(LobbyPart):
    def __init__(self, lobby: Model, visit: Visit) -> None:
        super().__init__(lobby, visit)
        self._tries = Tries(visit)
        self._starts_once_online: str | None = None

    @property
    def action(self) -> Action:
        return Action("daily", tr("Daily"), self.open, icon=icons.TARGET)

    @property
    def home(self) -> DailyModel | None:
        return next((model for model in self.app.models if isinstance(model, DailyModel)), None)

    def open(self, game: str | None = None, *, start: bool = False) -> None:
        """Show the boards and, with `start`, go straight into a try at the game."""
        self.app.pop_to(self.lobby)
        self.app.push(DailyModel(self.app, self._tries, game))
        self._starts_once_online = game if start else None

    def update(self, now_ms: float) -> None:
        with self.visit.online.session() as session:
            match, refused = session.match, bool(session.notices)
        if self._starts_once_online and self._tries.daily:
            if self.home and not (match or self.visit.now.status.seat):
                self._tries.start(self._starts_once_online)
            self._starts_once_online = None
        elif match is None and (refused or self.visit.now.phase != "online"):
            self._tries.starting = None
        # Only a match's beginning or result says how many seats it has. A client that restarts in a try first takes
        # it for a versus, and a try that is asked for can be overtaken by another match.
        if known := _game_and_seats(match):
            mistaken = VersusModel if known[1] == 1 else TryModel
            for model in [model for model in self.app.models if isinstance(model, mistaken)]:
                model.close()

    def match_model(self) -> Model | None:
        with self.visit.online.session() as session:
            known = _game_and_seats(session.match)
        game, self._tries.starting = self._tries.starting, None
        if known:
            game = known[0] if known[1] == 1 else None
        if game is None:
            return None
        if home := self.home:
            home.show_today(game)
        else:
            self.open(game)
        return TryModel(self.app, self._tries, game)


def _game_and_seats(match: MatchSession | None) -> tuple[str, int] | None:
    if match and match.begin:
        return match.begin.game, match.begin.setup.seats
    return (match.ended.result.game, len(match.ended.result.players)) if match and match.ended else None
