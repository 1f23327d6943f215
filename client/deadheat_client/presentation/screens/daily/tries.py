"""The player's tries at today's challenges, as the lobby tells of them."""

from deadheat_client.presentation.screens.visit import Visit
from deadheat_protocol.features.daily import Daily, DailyGame, StartTry
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures


class Tries:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.starting: str | None = None
        """The game of a try that has been asked for, and has not begun or been refused."""

    @property
    def daily(self) -> Daily | None:
        return self.visit.latest(Daily)

    def standing(self, game: str) -> DailyGame | None:
        daily = self.daily
        return next((each for each in daily.games if each.game == game), None) if daily else None

    def best(self, game: str) -> str:
        standing = self.standing(game)
        if standing is None or standing.best is None:
            return tr("No score yet today")
        return figures.joined(
            tr("Best {score}", score=standing.best), figures.rank_among(standing.rank, standing.total)
        )

    def start(self, game: str) -> None:
        self.starting = game
        self.visit.request(StartTry(game))
