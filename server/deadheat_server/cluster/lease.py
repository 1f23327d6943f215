"""The lease that makes one lobby on a Redis the leader. The leader has the players, and the others stand by."""

from typing import Literal

LEASE_MS = 3000
RENEW_MS = 500
GRACE_MS = 1000
"""How long a standby lobby leaves a free lease, so that after an outage of Redis the last holder can take it first."""

Wish = Literal["keep", "take", "wait"]
"""What a lobby asks of the lease. "keep" renews it, even after it ran out, unless another lobby has held it since."""
Holder = Literal["you", "another", "nobody"]


class Lease:
    def __init__(self) -> None:
        self.leading = False
        """True if this lobby held the lease when Redis last answered."""
        self._ends_ms = 0
        self._take_ms: int | None = 0

    def is_held(self, now_ms: int) -> bool:
        """Whether this lobby surely still holds the lease.

        One that is unsure keeps its players, and orders no match.
        """
        return self.leading and now_ms < self._ends_ms

    def wish(self, now_ms: int) -> Wish:
        if self.leading:
            return "keep"
        return "take" if self._take_ms is not None and now_ms >= self._take_ms else "wait"

    def hear(self, holder: Holder | None, asked_ms: int) -> None:
        """Take in Redis's answer to a request for the lease. None means that Redis did not answer."""
        if holder == "you":
            self._ends_ms = asked_ms + LEASE_MS
        if holder:
            self.leading = holder == "you"
        if holder != "nobody":
            self._take_ms = None
        elif self._take_ms is None:
            self._take_ms = asked_ms + GRACE_MS
