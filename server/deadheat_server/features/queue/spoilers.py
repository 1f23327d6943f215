"""Spoilers: players who queue and then decline, stay silent, take no seat or never move. Also their victims."""

from enum import IntEnum

from msgspec import Struct

from deadheat_server.core.lobby.guest import Guest

WAITS_MS = (0, 10_000, 30_000, 60_000, 120_000, 300_000)
"""How long a player must wait before they are paired again, after spoiling one match, two, and so on."""
FORGIVEN_MS = 1_800_000
ADDRESS_FORGIVEN_MS = 300_000
LET_DOWNS_KEPT_MS = 60_000
PRIORITY_MS = 3000
HOLD_OUT_MS = 6000


class Commitment(IntEnum):
    """How far a player went towards playing a match. Each level is one that some kind of spoiler does not reach."""

    OFFERED = 1
    ACCEPTED = 2
    SEATED = 3
    PLAYED = 4


class LetDowns(Struct, frozen=True):
    """The matches that others have spoiled for a player since they last had one."""

    count: int
    reached: Commitment
    last_ms: int

    def earns_priority(self, waited_ms: int) -> bool:
        """Whether the player now needs a sure opponent more than a close rating. One prompt decline is not enough for
        that.
        """
        return self.count > 1 or self.reached >= Commitment.SEATED or waited_ms >= PRIORITY_MS

    def holds_out_for(self, expected: Commitment | None, now_ms: int) -> Commitment | None:
        """The least commitment that this player asks of an opponent, while one who showed `expected` may
        soon be back.
        """
        if expected is None:
            return None
        least = min(self.reached, expected)
        return least if now_ms - self.last_ms < HOLD_OUT_MS * (2 if least >= Commitment.SEATED else 1) else None


class _Strikes(Struct):
    count: int
    last_ms: int


class Spoilers:
    """Counts spoiled matches. A player who spoils must wait; new players at their address are only paired with more
    care.
    """

    def __init__(self) -> None:
        self._by_player: dict[str, _Strikes] = {}
        self._by_address: dict[str, _Strikes] = {}
        self._let_downs: dict[str, LetDowns] = {}

    @property
    def are_about(self) -> bool:
        """Whether anyone has spoiled a match in the last few minutes."""
        return bool(self._by_address)

    def spoiled(self, guest: Guest, now_ms: int) -> None:
        self._let_downs.pop(guest.player.id, None)
        for table, key in ((self._by_player, guest.player.id), (self._by_address, guest.address_group)):
            before = table.pop(key, None)
            table[key] = _Strikes(min(before.count + 1, len(WAITS_MS)) if before else 1, now_ms)

    def let_down(self, guest: Guest, reached: Commitment, now_ms: int) -> LetDowns:
        before = self._let_downs.pop(guest.player.id, LetDowns(0, reached, now_ms))
        after = self._let_downs[guest.player.id] = LetDowns(before.count + 1, max(before.reached, reached), now_ms)
        return after

    def played(self, guest: Guest) -> None:
        """Note that a guest played a match out, which makes up for one that they spoiled."""
        self._let_downs.pop(guest.player.id, None)
        for strikes in filter(None, (self._by_player.get(guest.player.id), self._by_address.get(guest.address_group))):
            strikes.count = max(0, strikes.count - 1)

    def let_downs(self, guest: Guest) -> LetDowns | None:
        return self._let_downs.get(guest.player.id)

    def wait_ms(self, guest: Guest, now_ms: int) -> int:
        strikes = self._by_player.get(guest.player.id)
        return max(0, strikes.last_ms + WAITS_MS[strikes.count - 1] - now_ms) if strikes and strikes.count else 0

    def is_likely_spoiler(self, guest: Guest) -> bool:
        """Whether the guest has spoiled more than one match, or is new at an address that has."""
        own, near = self._by_player.get(guest.player.id), self._by_address.get(guest.address_group)
        let_downs = self.let_downs(guest)
        has_played = guest.ratings or (let_downs and let_downs.reached >= Commitment.SEATED)
        return bool((own and own.count > 1) or (near and near.count > 1 and not has_played))

    def is_possible_spoiler(self, guest: Guest) -> bool:
        """Whether the guest is new, at an address where another player has spoiled a match."""
        own, near = self._by_player.get(guest.player.id), self._by_address.get(guest.address_group)
        return bool(near and not guest.ratings and near.count > (own.count if own else 0))

    def tick(self, now_ms: int) -> None:
        _forget(self._by_player, now_ms - FORGIVEN_MS)
        _forget(self._by_address, now_ms - ADDRESS_FORGIVEN_MS)
        _forget(self._let_downs, now_ms - LET_DOWNS_KEPT_MS)


def _forget(table: dict[str, _Strikes] | dict[str, LetDowns], before_ms: int) -> None:
    """Drop the entries from before a time. Each table is kept in order of time, oldest first."""
    while table and table[oldest := next(iter(table))].last_ms <= before_ms:
        del table[oldest]
