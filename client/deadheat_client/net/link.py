"""The one model of a bad connection, for the simulator, the tests, the demo and `--lag`."""

from itertools import count
from math import log
from typing import Self

from msgspec import Struct

from deadheat_protocol.randomness import draw

RETRANSMIT_MS = 200


class Link(Struct, frozen=True):
    """Delays in each direction, exponential jitter, and faults."""

    up_ms: float = 0
    down_ms: float = 0
    jitter_ms: float = 0
    stall_ms: int = 0
    """Both ways stall for this long, once in `stall_every_ms`."""
    stall_every_ms: int = 10_000
    loss: float = 0
    """The share of messages that wait for a retransmission."""

    @classmethod
    def of(cls, lag_ms: int, jitter_ms: int = 0) -> Self:
        """An even link with this round trip."""
        return cls(lag_ms / 2, lag_ms / 2, jitter_ms)


LINKS = {
    "lan": Link(1, 1, 0.5),
    "broadband": Link(20, 20, 3),
    "far": Link(150, 150, 10),
    "lopsided": Link(130, 20, 5),
    "wifi": Link(20, 20, 15, stall_ms=250),
    "mobile": Link(55, 55, 25, loss=0.01),
}


class Lane:
    """One direction of one connection over a link. Delivery stays in order, as in TCP."""

    def __init__(self, link: Link, seed: int, connection: int, *, up: bool) -> None:
        self._link = link
        self._delay_ms = link.up_ms if up else link.down_ms
        self._stall_phase_ms = draw(seed, 0, 0) % link.stall_every_ms
        self._chances = ((draw(seed, 1 + 2 * connection + up, index) + 1) / 2**64 for index in count())
        self._last_ms = float("-inf")

    def arrival_ms(self, sent_ms: float) -> float:
        link = self._link
        into_stall_ms = (sent_ms - self._stall_phase_ms) % link.stall_every_ms
        arrival_ms = sent_ms + max(0, link.stall_ms - into_stall_ms) + self._delay_ms
        if link.jitter_ms:
            arrival_ms -= link.jitter_ms * log(next(self._chances))
        if link.loss and next(self._chances) < link.loss:
            arrival_ms += RETRANSMIT_MS + link.up_ms + link.down_ms
        self._last_ms = max(self._last_ms, arrival_ms)
        return self._last_ms
