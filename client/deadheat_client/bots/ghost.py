"""An autopilot that races ghosts."""

from collections.abc import Callable

from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.session import MatchSession, Session
from deadheat_protocol.bots import Bot
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.ghosts import FindGhost, GhostOffer, RaceGhost
from deadheat_protocol.names import printable
from deadheat_protocol.wire import messages

_REFUSALS = frozenset(["no_ghost", "too_many_ghosts", "full", "store_away", "busy"])


class GhostPilot(Autopilot):
    def __init__(
        self, session: Session, game: str | None, bot_for: Callable[[str], Bot], matches: int, race: RaceGhost | None
    ) -> None:
        """With no `race`, the server picks a ghost of the game for each match."""
        super().__init__(session, game, bot_for, matches=matches)
        self._race = race

    def step(self, now_ms: float) -> float:
        for notice in self.session.notices:
            if notice.code in _REFUSALS:
                raise DeadHeatError(notice.text)
        for offer in self.session.news.take(GhostOffer) if self._race is None else ():
            if offer.race:
                self.session.request(RaceGhost(offer.race.ghost.match, offer.race.ghost.seat))
            elif offer.refusal:
                raise DeadHeatError(printable(offer.refusal.words))
        if self.session.phase != "online":
            self._sought = False
        return super().step(now_ms)

    def _is_stray(self, match: MatchSession) -> bool:
        return bool(match.begin and not any(player.ghost for player in match.begin.players))

    def _seek(self, status: messages.Status) -> None:
        if not status.seat and not self._sought:
            self.session.request(self._race or FindGhost(0, (self._game or "",)))
            self._sought = True
