"""Seeded randomness that is the same on every machine and every version of Python."""

_MASK = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15


def splitmix64(state: int, index: int) -> int:
    """Output number `index`, from 0, of the SplitMix64 generator that starts at `state`."""
    bits = (state + (index + 1) * _GOLDEN) & _MASK
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
    return bits ^ (bits >> 31)


def draw(seed: int, stream: int, index: int) -> int:
    """64 random bits from a seed. Give each purpose its own stream, and count its draws with `index`."""
    return splitmix64(splitmix64(seed, stream), index)


def between(seed: int, stream: int, index: int, low: int, high: int) -> int:
    """A random integer from `low` to `high`, both included."""
    return low + draw(seed, stream, index) % (high - low + 1)
