"""A limit on wrong room and tournament codes from one address, since codes are short enough to guess."""

from collections import deque

from deadheat_protocol.language import sentence
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.rate_limits import AddressBuckets

WRONG_CODES = 30
WRONG_CODES_MS = 300_000
_MISSES_KEPT = 100


class Guesses:
    def __init__(self) -> None:
        self._allowed = AddressBuckets(WRONG_CODES, WRONG_CODES_MS)
        self._missed: deque[tuple[str, str]] = deque(maxlen=_MISSES_KEPT)

    def check(self, code: str, address: str, now_ms: int, *, found: bool) -> None:
        """Count an address's try at a code. After too many wrong codes the address is refused, even for a right one."""
        # Count a repeated wrong code once, since a projector goes on asking for a room that has closed.
        if (address, code) in self._missed:
            return
        if not self._allowed.take(address, now_ms):
            raise RefusedError("rate", sentence("Too many wrong codes; wait a minute and try again."))
        if found:
            self._allowed.give_back(address)
        else:
            self._missed.append((address, code))
