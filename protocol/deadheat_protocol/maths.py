"""Trigonometry in integers, because `math.sin` differs between machines in its last bits."""

from math import isqrt

ONE = 1 << 30
"""1.0, in the fixed point that `sine` and `cosine` return."""

PI = 3_373_259_426


def sine(part: int, whole: int) -> int:
    """The sine of `part / whole` of a full turn, good to one part in a hundred million."""
    half_turns, rest = divmod(2 * part, whole)
    radians = PI * min(rest, whole - rest) // whole
    square = radians * radians // ONE
    series = ONE
    for n in (12, 10, 8, 6, 4, 2):
        series = ONE - series * square // (n * (n + 1) * ONE)
    value = min(ONE, radians * series // ONE)
    return -value if half_turns % 2 else value


def cosine(part: int, whole: int) -> int:
    return sine(4 * part + whole, 4 * whole)


def scale(value: int, numerator: int, denominator: int) -> int:
    """`value * numerator / denominator`, rounded alike on both sides of zero. The denominator is positive."""
    product = value * numerator
    rounded = (2 * abs(product) + denominator) // (2 * denominator)
    return rounded if product >= 0 else -rounded


def with_length(x: int, y: int, length: int) -> tuple[int, int]:
    """The vector of this length that points the same way as (x, y), which is not (0, 0)."""
    norm = isqrt((x * x + y * y) << 16)
    return scale(x, length << 8, norm), scale(y, length << 8, norm)
