"""An autopilot that plays today's challenge, and no opponent."""

from deadheat_client.bots.autopilot import Autopilot
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.daily import StartTry
from deadheat_protocol.wire import messages

_REFUSALS = frozenset(["no_tries_left", "full", "store_away", "busy"])


class DailyPilot(Autopilot):
    """Plays `matches` daily tries. A try that is lost in a server crash is refunded, and so is played again."""

    def step(self, now_ms: float) -> float:
        for notice in self.session.notices:
            if notice.code in _REFUSALS:
                raise DeadHeatError(notice.text)
        if self.session.phase != "online":
            self._sought = False
        return super().step(now_ms)

    def _seek(self, status: messages.Status) -> None:
        if self._game and not status.seat and not self._sought:
            self.session.request(StartTry(self._game))
            self._sought = True
