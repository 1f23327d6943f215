"""Asking the lobby for a ghost."""

from collections.abc import Callable
from itertools import count
from math import inf

from deadheat_client.presentation.screens.visit import Visit
from deadheat_protocol.features.ghosts import GhostOffer, GhostStatus
from deadheat_protocol.wire.messages import FromClient

Question = Callable[[int], FromClient]
"""Makes a `SeeGhost` or a `FindGhost`, given its number."""

_RETRY_MS = 5000
_numbers = count(1)


class Asking:
    """One question to the lobby, which is asked again until it is answered, since a connection may drop meanwhile."""

    def __init__(self, visit: Visit, question: Question, *, none_lasts_ms: float = inf) -> None:
        """`none_lasts_ms` is how long to wait before asking again after the answer that there is no ghost."""
        self.offer: GhostOffer | None = None
        self._visit, self._question, self._none_lasts_ms = visit, question, none_lasts_ms
        self._number, self._due_ms = 0, -inf

    def update(self, now_ms: float) -> None:
        offer = self._visit.latest(GhostOffer)
        if offer and offer.number == self._number and offer is not self.offer:
            self.offer = offer
            if offer.refusal is None:
                self._due_ms = inf
            elif offer.refusal.code == "no_ghost":
                self._due_ms = now_ms + self._none_lasts_ms
        if now_ms >= self._due_ms and self._visit.now.phase == "online":
            self._number, self._due_ms = next(_numbers), now_ms + _RETRY_MS
            self._visit.request(self._question(self._number))


def status_of(visit: Visit) -> GhostStatus:
    return visit.latest(GhostStatus) or GhostStatus()
