"""This computer's clock: the time that is handed to the session."""

from time import perf_counter_ns


def local_ms() -> float:
    """Unaffected by the wall clock and, unlike the monotonic clock on older Windows, finer than a millisecond."""
    return perf_counter_ns() / 1_000_000
