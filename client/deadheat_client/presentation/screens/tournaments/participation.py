"""The player's part in one tournament, as the models see it. The session is touched only while it is locked."""

from collections.abc import Callable

from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.session.tournament import TournamentSession
from deadheat_protocol.features.tournaments import Order, Plan, Standing, Tournament


class Participation:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        with visit.online.session() as session:
            self._own = TournamentSession(session)

    @property
    def code(self) -> str:
        return self._own.code or ""

    @property
    def tournament(self) -> Tournament | None:
        return self._own.tournament

    @property
    def heard_ms(self) -> float:
        return self._own.heard_ms

    @property
    def standing(self) -> Standing | None:
        return self.tournament.standing(self.visit.your_id) if self.tournament else None

    @property
    def playing(self) -> bool:
        standing = self.standing
        return standing is not None and standing.alive and standing.attendance != "left"

    @property
    def organising(self) -> bool:
        tournament = self.tournament
        return tournament is not None and not tournament.over and tournament.organiser.id == self.visit.your_id

    def create(self, plan: Plan) -> None:
        self._ask(lambda: self._own.create(plan))

    def follow(self, code: str) -> None:
        self._ask(lambda: self._own.follow(code))

    def enter(self) -> None:
        self._ask(lambda: self._own.enter(self.code))

    def leave(self) -> None:
        self._ask(self._own.leave)

    def order(self, order: Order, subject: str = "", count: int = 1) -> Callable[[], None]:
        """What an organiser's action runs."""
        return lambda: self._ask(lambda: self._own.organise(order, subject, count))

    def update(self) -> None:
        self._ask(self._own.update)

    def close(self) -> None:
        self._ask(self._own.close)

    def _ask(self, call: Callable[[], None]) -> None:
        with self.visit.online.session():
            call()
