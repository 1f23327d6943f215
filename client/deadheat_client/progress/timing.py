"""What a match's timing teaches: a histogram, and one plain sentence."""

from collections.abc import Sequence

from msgspec import Struct

from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.traits import TimingKind

MOST_BINS = 16
FEWEST_USUAL = 10
"""Fewer earlier timings than this say nothing about what is usual."""
SAME_MS = 3
"""A difference under this is not worth a remark."""
_BIN_WIDTHS_MS = (5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 5000)


class Histogram(Struct, frozen=True):
    """Sets of timings over the same bins, each as shares of its own total. Strays are counted in the outer bins."""

    kind: TimingKind
    from_ms: int
    bin_ms: int
    own: tuple[float, ...]
    rival: tuple[float, ...]
    usual: tuple[float, ...]
    """The usual timings and the opponent's. Either is empty if there is nothing to show."""

    @property
    def to_ms(self) -> int:
        return self.from_ms + self.bin_ms * len(self.own)


def histogram_of(kind: TimingKind, own: Sequence[int], rival: Sequence[int], usual: Sequence[int]) -> Histogram | None:
    if not own:
        return None
    usual = usual if len(usual) >= FEWEST_USUAL else ()
    bulks = [_bulk(timings) for timings in (own, rival, usual) if timings]
    low, high = min(low for low, _ in bulks), max(high for _, high in bulks)
    if kind == "error":
        high = max(-low, high)
        low = -high
    bin_ms = next((ms for ms in _BIN_WIDTHS_MS if high - low <= ms * (MOST_BINS - 2)), _BIN_WIDTHS_MS[-1])
    from_ms = round((low + high) / 2 / bin_ms - MOST_BINS // 2) * bin_ms
    if kind != "error":
        from_ms = max(0, from_ms)

    def shares(timings: Sequence[int]) -> tuple[float, ...]:
        counts = [0] * MOST_BINS
        for timing in timings:
            counts[min(MOST_BINS - 1, max(0, (timing - from_ms) // bin_ms))] += 1
        return tuple(count / len(timings) for count in counts) if timings else ()

    return Histogram(kind, from_ms, bin_ms, shares(own), shares(rival), shares(usual))


def lesson(kind: TimingKind, own: Sequence[int], usual: Sequence[int]) -> str:
    if not own:
        return tr("You did not tap.") if kind == "error" else tr("You made no hit, so there is no timing to show.")
    mean_ms = _mean(own)
    if kind == "error":
        if abs(mean_ms) < SAME_MS:
            return tr("You tap neither early nor late on average.")
        return (
            tr("You tap {ms} ms early on average.", ms=-mean_ms)
            if mean_ms < 0
            else tr("You tap {ms} ms late on average.", ms=mean_ms)
        )
    fact = (
        tr("You react in {ms} ms on average.", ms=mean_ms)
        if kind == "reaction"
        else tr("You hit every {ms} ms on average.", ms=mean_ms)
    )
    if len(usual) < FEWEST_USUAL:
        return fact
    gain_ms = _mean(usual) - mean_ms
    if abs(gain_ms) < SAME_MS:
        return f"{fact} {tr('That is your usual pace.')}"
    change = (
        tr_later("That is {ms} ms quicker than usual.")
        if gain_ms > 0
        else tr_later("That is {ms} ms slower than usual.")
    )
    return f"{fact} {tr(change, ms=abs(gain_ms))}"


def _mean(timings: Sequence[int]) -> int:
    return round(sum(timings) / len(timings))


def _bulk(timings: Sequence[int]) -> tuple[int, int]:
    """The range without the outermost tenth at each end, so that one wild tap does not squeeze the rest together."""
    ordered, spared = sorted(timings), len(timings) // 10
    return ordered[spared], ordered[-1 - spared]
