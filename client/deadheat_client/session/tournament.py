"""A session's part in one tournament: following it, entering it or organising it, across reconnections."""

from deadheat_client.session.session import Session
from deadheat_protocol.features.tournaments import (
    CreateTournament,
    EnterTournament,
    FollowTournament,
    LeaveTournament,
    Order,
    Organise,
    Plan,
    Standing,
    Tournament,
    TournamentNews,
)
from deadheat_protocol.wire.messages import FromClient

REFUSALS = frozenset(
    ["no_such_tournament", "too_many_tournaments", "bad_title", "unknown_game", "bad_time", "not_moderator"],
)
"""The error codes which mean that the lobby will send nothing about the tournament."""


class TournamentSession:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.code: str | None = None
        self.tournament: Tournament | None = None
        self.heard_ms = 0.0
        """When `tournament` arrived, from which its countdowns run."""

    @property
    def standing(self) -> Standing | None:
        you = self.session.you
        return self.tournament.standing(you.id) if self.tournament and you else None

    def create(self, plan: Plan) -> None:
        self._stand_by(CreateTournament(plan), None)

    def follow(self, code: str) -> None:
        self._stand_by(FollowTournament(code), code)

    def enter(self, code: str) -> None:
        self._stand_by(EnterTournament(code), code)

    def leave(self) -> None:
        """Withdraw from the tournament, but go on following it."""
        if self.code:
            self.session.request(LeaveTournament(self.code))
            self.follow(self.code)

    def organise(self, order: Order, subject: str = "", count: int = 1) -> None:
        self.session.request(Organise(order, subject, count))

    def close(self) -> None:
        """Stop following the tournament. The player stays entered, and counts as away."""
        self._stand_by(FollowTournament(None), None)

    def update(self) -> None:
        """Take in what the lobby has said."""
        for news in self.session.news.take(TournamentNews):
            if self.code is None:
                self.follow(news.tournament.tournament)
            if news.tournament.tournament == self.code:
                self.tournament, self.heard_ms = news.tournament, self.session.news.heard_ms(TournamentNews)

    def _stand_by(self, request: FromClient, code: str | None) -> None:
        """Make this the one request that is repeated after a reconnection."""
        for kind in (CreateTournament, FollowTournament, EnterTournament):
            self.session.stop_requesting(kind)
        if code is None or code != self.code:
            self.code, self.tournament = code, None
        if code is None:
            self.session.news.forget(TournamentNews)
        self.session.keep_requesting(request)
