"""How often one connection or one address may do something."""

from deadheat_server.core.addresses import address_group

MESSAGES_A_SECOND = 60
MESSAGE_BURST = 120
HOUR_MS = 3_600_000


class Bucket:
    """A token bucket, which allows `burst` uses at once and refills evenly over `refill_ms`."""

    __slots__ = ("_burst", "_each_ms", "_full_ms")

    def __init__(self, burst: int = MESSAGE_BURST, refill_ms: int = 1000 * MESSAGE_BURST // MESSAGES_A_SECOND) -> None:
        self._burst = burst
        self._each_ms = refill_ms / burst
        self._full_ms = float("-inf")

    def take(self, now_ms: int) -> bool:
        full_ms = self._full_ms if self._full_ms > now_ms else now_ms
        if full_ms - now_ms > (self._burst - 0.999) * self._each_ms:
            return False
        self._full_ms = full_ms + self._each_ms
        return True

    def give_back(self) -> None:
        self._full_ms -= self._each_ms

    def is_full(self, now_ms: int) -> bool:
        return self._full_ms <= now_ms


class AddressBuckets:
    """A token bucket for each address that has lately used one."""

    def __init__(self, burst: int, refill_ms: int) -> None:
        self._shape = burst, refill_ms
        self._buckets: dict[str, Bucket] = {}
        self._tidy_at = 64

    def take(self, address: str, now_ms: int) -> bool:
        if len(self._buckets) >= self._tidy_at:
            self._buckets = {key: bucket for key, bucket in self._buckets.items() if not bucket.is_full(now_ms)}
            self._tidy_at = 2 * len(self._buckets) + 64
        return self._buckets.setdefault(address_group(address), Bucket(*self._shape)).take(now_ms)

    def give_back(self, address: str) -> None:
        if bucket := self._buckets.get(address_group(address)):
            bucket.give_back()
