"""Who has lately spoiled a match from the queue, and who has been let down by one."""

from enum import IntEnum

from msgspec import Struct

from deadheat_server.core.lobby.guest import Guest

WAITS_MS = (0, 10_000, 30_000, 60_000, 120_000, 300_000)
"""How long a player waits before they are paired again, after one spoiled match, two, and so on."""
FORGIVEN_MS = 1_800_000
ADDRESS_FORGIVEN_MS = 300_000
SETBACKS_KEPT_MS = 60_000
WARY_MS = 3000
HOLD_OUT_MS = 6000


class Commitment(IntEnum):
    """How far a player went towards a match. Each stage is one that some kind of spoiler does not reach."""

    OFFERED = 1
    ACCEPTED = 2
    SEATED = 3
    PLAYED = 4


class Setbacks(Struct, frozen=True):
    """The matches that others have spoiled for a player since they last had one."""

    count: int
    reached: Commitment
    last_ms: int

    def makes_wary(self, waited_ms: int) -> bool:
        """Whether a sure opponent now matters more than a close one. One prompt decline is no reason to think so."""
        return self.count > 1 or self.reached >= Commitment.SEATED or waited_ms >= WARY_MS

    def holds_out_for(self, expected: Commitment | None, now_ms: int) -> Commitment | None:
        """How far an opponent must have gone, while someone who went as far as `expected` may be back in a moment."""
        if expected is None:
            return None
        least = min(self.reached, expected)
        return least if now_ms - self.last_ms < HOLD_OUT_MS * (2 if least >= Commitment.SEATED else 1) else None


class _Strikes(Struct):
    count: int
    last_ms: int


class Spoilers:
    """A key that spoils matches waits. New keys at an address that does are only suspects, as it may be shared."""

    def __init__(self) -> None:
        self._by_player: dict[str, _Strikes] = {}
        self._by_address: dict[str, _Strikes] = {}
        self._setbacks: dict[str, Setbacks] = {}

    @property
    def are_about(self) -> bool:
        """Whether anyone has spoiled a match in the last few minutes."""
        return bool(self._by_address)

    def spoiled(self, guest: Guest, now_ms: int) -> None:
        self._setbacks.pop(guest.player.id, None)
        for table, key in ((self._by_player, guest.player.id), (self._by_address, guest.address_group)):
            before = table.pop(key, None)
            table[key] = _Strikes(min(before.count + 1, len(WAITS_MS)) if before else 1, now_ms)

    def let_down(self, guest: Guest, reached: Commitment, now_ms: int) -> Setbacks:
        before = self._setbacks.pop(guest.player.id, Setbacks(0, reached, now_ms))
        after = self._setbacks[guest.player.id] = Setbacks(before.count + 1, max(before.reached, reached), now_ms)
        return after

    def played(self, guest: Guest) -> None:
        """A match that is played out makes up for one that was spoiled."""
        self._setbacks.pop(guest.player.id, None)
        for strikes in filter(None, (self._by_player.get(guest.player.id), self._by_address.get(guest.address_group))):
            strikes.count = max(0, strikes.count - 1)

    def setbacks(self, guest: Guest) -> Setbacks | None:
        return self._setbacks.get(guest.player.id)

    def wait_ms(self, guest: Guest, now_ms: int) -> int:
        strikes = self._by_player.get(guest.player.id)
        return max(0, strikes.last_ms + WAITS_MS[strikes.count - 1] - now_ms) if strikes and strikes.count else 0

    def is_suspect(self, guest: Guest) -> bool:
        """Whether they have spoiled more than one match, or their address has and they are new."""
        own, near = self._by_player.get(guest.player.id), self._by_address.get(guest.address_group)
        setbacks = self.setbacks(guest)
        has_played = guest.ratings or (setbacks and setbacks.reached >= Commitment.SEATED)
        return bool((own and own.count > 1) or (near and near.count > 1 and not has_played))

    def may_be_a_spoiler(self, guest: Guest) -> bool:
        """Whether they are new, at an address where another key has spoiled a match."""
        own, near = self._by_player.get(guest.player.id), self._by_address.get(guest.address_group)
        return bool(near and not guest.ratings and near.count > (own.count if own else 0))

    def tick(self, now_ms: int) -> None:
        _forget(self._by_player, now_ms - FORGIVEN_MS)
        _forget(self._by_address, now_ms - ADDRESS_FORGIVEN_MS)
        _forget(self._setbacks, now_ms - SETBACKS_KEPT_MS)


def _forget(table: dict[str, _Strikes] | dict[str, Setbacks], before_ms: int) -> None:
    """Each table is in order of time."""
    while table and table[oldest := next(iter(table))].last_ms <= before_ms:
        del table[oldest]
