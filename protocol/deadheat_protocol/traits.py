"""A game's optional traits: what the server, the pages and the clients need to know of it beyond its rules."""

from typing import Literal

from msgspec import Struct

from deadheat_protocol.rules import NO_OPTIONS, Options
from deadheat_protocol.signs import RHYTHM, Signs

TimingKind = Literal["error", "reaction", "interval"]
"""What a game's timings measure: how early or late a tap was, the time from a light to its hit, or from hit to hit."""


class Traits(Struct, frozen=True, kw_only=True):
    """A game's rules give these as their `traits` attribute. The defaults suit a game of which nothing is known."""

    about: str = ""
    """One sentence for someone who has never played the game."""
    versus_timing: TimingKind = "reaction"
    solo_timing: TimingKind = "reaction"
    first_earns: bool = True
    """Whether the sooner of two hits earns more points, so that a close call has a winner."""
    timed_ms: int = 0
    """The length of a timed solo run or a daily try, for a game that one seat could play for ever. Otherwise 0."""
    versus_signs: Signs = Signs((RHYTHM,))
    """The signs of machine play that the audit looks for in a match of several seats."""
    solo_signs: Signs = Signs((RHYTHM,))
    large_dot_solo_signs: Signs = Signs((RHYTHM,))
    fixed_course_from: int | None = None
    """The first version of the rules in which the course of a versus match depends on the seed and the time alone."""
    large_dot_from: int | None = None
    """The first version of the rules that has a large dot for fingers."""

    def has_fixed_course(self, version: int) -> bool:
        """Whether a seat's recorded moves fit any other versus match of the same setup, whatever the others do."""
        return self.fixed_course_from is not None and version >= self.fixed_course_from

    def suits_touch(self, version: int) -> bool:
        """False for a version from before the game had its large dot."""
        return self.large_dot_from is None or version >= self.large_dot_from

    def options(self, version: int, *, touch: bool) -> Options:
        """The options of a match, given whether any of its seats plays by touch."""
        return Options(large_dot=True) if touch and self.large_dot_from and self.suits_touch(version) else NO_OPTIONS

    def timing(self, seats: int) -> TimingKind:
        return self.solo_timing if seats == 1 else self.versus_timing

    def signs(self, seats: int, options: Options = NO_OPTIONS) -> Signs:
        if seats > 1:
            return self.versus_signs
        return self.large_dot_solo_signs if options.large_dot else self.solo_signs
