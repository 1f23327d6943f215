"""The server's clocks, for the edge. Whatever decides is handed the time."""

from datetime import UTC, datetime
from time import perf_counter_ns


def now_ms() -> int:
    # On Windows before Python 3.13, the monotonic clock moves in steps of 15.6 ms.
    return perf_counter_ns() // 1_000_000


def utc_now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
