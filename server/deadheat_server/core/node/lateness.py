"""How long after its timestamp a seat's move may arrive, and still count."""

from deadheat_protocol.timing import AHEAD_MS, REWIND_MS
from deadheat_protocol.wire.messages import VoidReason

TRIPS_KEPT = 16
SLACK_MS = 35
BUDGET_MS = 1000
REFUND_SHARE = 20
LARGEST_REFUND_MS = 50
STEADY_MS = 20
"""A link whose recent round trips differ by no more than this is steady, and needs fewer pings."""


class Lateness:
    """One seat's allowance for late moves, from round trips that the server measured, and a budget for spikes beyond
    it.
    """

    __slots__ = (
        "_charged_ms",
        "_charged_stamp",
        "_refunded_ms",
        "_trips",
        "allowance_ms",
        "allowed_ms",
        "budget_ms",
        "rtt_ms",
        "steady",
    )

    def __init__(self) -> None:
        self.allowance_ms = SLACK_MS
        self.allowed_ms = 0
        """The largest allowance for lateness by which any of the seat's moves was judged."""
        self.budget_ms = BUDGET_MS
        self.rtt_ms = 0
        """The median of the recent round trips."""
        self.steady = False
        """Whether the round trips agree with each other, and no move has been late since the last of them."""
        self._trips: list[int] = []
        self._charged_ms = self._charged_stamp = -REWIND_MS
        self._refunded_ms = 0

    def measure(self, rtt_ms: int) -> None:
        self._trips.append(rtt_ms)
        del self._trips[:-TRIPS_KEPT]
        trips = sorted(self._trips)
        self.rtt_ms = trips[len(trips) // 2]
        self.steady = len(trips) == TRIPS_KEPT and trips[-1] - trips[0] <= STEADY_MS
        # A client sets its clock as if its fastest round trip took half each way, so that half does not count as
        # lateness.
        self.allowance_ms = trips[len(trips) * 3 // 4] - trips[0] // 2 + SLACK_MS

    def judge(self, stamp: int, arrival_ms: int, stall_ms: int) -> VoidReason | None:
        """Why a late or early move is void, or None.

        `stall_ms` is how long the server itself may have kept it waiting.
        """
        if stamp - arrival_ms > AHEAD_MS:
            return "early"
        late_ms = arrival_ms - stamp - stall_ms
        if late_ms > self.allowance_ms:
            self.steady = False
        if late_ms > REWIND_MS:
            return "late"
        if self.allowance_ms > self.allowed_ms:
            self.allowed_ms = min(REWIND_MS, self.allowance_ms)
        if late_ms <= self.allowance_ms:
            refund_ms = min(LARGEST_REFUND_MS, (arrival_ms - self._refunded_ms) // REFUND_SHARE)
            if refund_ms > 0:
                self.budget_ms = min(BUDGET_MS, self.budget_ms + refund_ms)
                self._refunded_ms = arrival_ms
            return None
        cost_ms = late_ms - self.allowance_ms
        # Moves that one network stall held up arrive together and in order, and are charged to the budget once. Without
        # the check on order, a move that is barely late could pay for one that is back-dated far.
        if stamp >= self._charged_stamp:
            cost_ms = min(cost_ms, arrival_ms - self._charged_ms)
        if cost_ms > self.budget_ms:
            return "late"
        self.budget_ms -= cost_ms
        self._charged_ms, self._charged_stamp = arrival_ms, stamp
        return None
