"""The server's clocks. Only code that does I/O reads them; code that decides is handed the time."""

from time import perf_counter_ns, time_ns


def now_ms() -> int:
    # Use `perf_counter`, since on Windows before Python 3.13 the monotonic clock moves in steps of 15.6 ms.
    return perf_counter_ns() // 1_000_000


def wall_ms() -> int:
    return time_ns() // 1_000_000
