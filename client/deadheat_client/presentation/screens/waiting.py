"""Whether the player is waiting for something, and so has no reason to touch a screen that must stay on."""

from deadheat_client.presentation.screens.match.match import MatchModel
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.tournaments.tournament import TournamentModel
from deadheat_client.presentation.screens.visit import VisitOwner
from deadheat_client.presentation.screens.watching.spectate import SpectateModel


def keeps_screen_on(model: Model) -> bool:
    if isinstance(model, VisitOwner):
        with model.visit.online.session() as session:
            status, queued = session.status, session.wanted_games
        return bool(
            queued or status.room or status.seat or status.challenges or (status.series and status.series.you_ask)
        )
    if isinstance(model, TournamentModel):
        return not (model.tournament and model.tournament.over)
    if isinstance(model, SpectateModel):
        return True
    return isinstance(model, MatchModel) and model.frame is not None and model.frame.running
