"""Where a player's pointer was, for spectators and replays. Nothing is judged by it.

A track is two bytes a sample, x then y, in 255ths of the play area. Sample n is at n × SAMPLE_MS.
The pair (0, 0) means that there was no pointer.
"""

SAMPLE_MS = 50
NO_POINTER = b"\0\0"


def pack_sample(position: tuple[float, float] | None) -> bytes:
    """A pointer sample for a position that is given as shares of the play area's width and height."""
    if position is None:
        return NO_POINTER
    return bytes(min(255, max(1, round(share * 255))) for share in position)


def extend_track(track: bytearray, first: int, samples: bytes) -> None:
    """Add pointer samples to a track, from sample number `first`.

    A gap has no pointer, and the past is not rewritten.
    """
    known = len(track) - 2 * first
    if known < 0:
        track += NO_POINTER * (-known // 2)
        known = 0
    track += samples[known : len(samples) & ~1]


def position_at(track: bytes | bytearray, ms: int) -> tuple[float, float] | None:
    """The pointer's position at `ms` as shares of the play area, between the samples on either side."""
    index, part = divmod(ms, SAMPLE_MS)
    before = track[2 * index : 2 * index + 2]
    if ms < 0 or len(before) < 2 or before == NO_POINTER:
        return None
    after = track[2 * index + 2 : 2 * index + 4]
    if len(after) < 2 or after == NO_POINTER:
        after = before
    x, y = ((a + (b - a) * part / SAMPLE_MS) / 255 for a, b in zip(before, after, strict=True))
    return x, y
