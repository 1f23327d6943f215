"""Who has lately spoiled a match from the queue, and who has been let down by one."""

from enum import IntEnum

from msgspec import Struct

WAITS_MS = (0, 10_000, 30_000, 60_000, 120_000, 300_000)
"""How long a player waits before they are paired again, after one spoiled match, two, and so on."""
FORGIVEN_MS = 1_800_000
SETBACKS_KEPT_MS = 60_000
WARY_MS = 3000
HOLD_OUT_MS = 6000


class Stage(IntEnum):
    """How far a player went towards a match. Each stage is one that some kind of spoiler does not reach."""

    OFFERED = 1
    ACCEPTED = 2
    SEATED = 3
    PLAYED = 4


class Setbacks(Struct, frozen=True):
    """The matches that others have spoiled for a player since they last had one."""

    count: int
    reached: Stage
    last_ms: int

    def makes_wary(self, waited_ms: int) -> bool:
        """Whether a sure opponent now matters more than a close one. One prompt decline is no reason to think so."""
        return self.count > 1 or self.reached >= Stage.SEATED or waited_ms >= WARY_MS

    def is_fresh(self, now_ms: int) -> bool:
        return now_ms - self.last_ms < HOLD_OUT_MS


class _Strikes(Struct, frozen=True):
    count: int
    last_ms: int


class Spoilers:
    """By player id, so that logging in again clears nothing. A new key does, which is why setbacks count too."""

    def __init__(self) -> None:
        self._strikes: dict[str, _Strikes] = {}
        self._setbacks: dict[str, Setbacks] = {}

    def spoiled(self, player_id: str, now_ms: int) -> None:
        self._setbacks.pop(player_id, None)
        before = self._strikes.pop(player_id, None)
        self._strikes[player_id] = _Strikes(min(before.count + 1, len(WAITS_MS)) if before else 1, now_ms)

    def let_down(self, player_id: str, reached: Stage, now_ms: int) -> Setbacks:
        before = self._setbacks.pop(player_id, Setbacks(0, reached, now_ms))
        after = self._setbacks[player_id] = Setbacks(before.count + 1, max(before.reached, reached), now_ms)
        return after

    def played(self, player_id: str) -> None:
        """A match that is played out makes up for one that was spoiled."""
        self._setbacks.pop(player_id, None)
        if (strikes := self._strikes.get(player_id)) and strikes.count > 1:
            self._strikes[player_id] = _Strikes(strikes.count - 1, strikes.last_ms)
        elif strikes:
            del self._strikes[player_id]

    def setbacks(self, player_id: str) -> Setbacks | None:
        return self._setbacks.get(player_id)

    def wait_ms(self, player_id: str, now_ms: int) -> int:
        strikes = self._strikes.get(player_id)
        return max(0, strikes.last_ms + WAITS_MS[strikes.count - 1] - now_ms) if strikes else 0

    def tick(self, now_ms: int) -> None:
        """Forget what is old. Both tables are in order of time."""
        for table, kept_ms in ((self._strikes, FORGIVEN_MS), (self._setbacks, SETBACKS_KEPT_MS)):
            while table and now_ms - table[oldest := next(iter(table))].last_ms >= kept_ms:
                del table[oldest]
