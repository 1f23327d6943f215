"""A trial run of a state that came from a server, before the client stakes its thread on it."""

import sys
from typing import Any

from deadheat_protocol.errors import MalformedError
from deadheat_protocol.replay import LONGEST_MATCH_MS
from deadheat_protocol.rules import AnyRules

MOST_CALLS = 200_000
"""A whole match without moves takes a few thousand at most."""


def vet(rules: AnyRules, state: object, seats: int) -> None:
    """Refuse a state that cannot be played to an end. Types alone admit one that the rules would work on for ever."""
    calls = 0

    def count(*_: Any) -> None:
        nonlocal calls
        calls += 1
        if calls > MOST_CALLS:
            raise MalformedError("a state that never comes to an end")

    # Counting calls is the one way to bound any game's loops without asking each game to.
    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        rules.world(rules.advance(state, LONGEST_MATCH_MS).state)
    finally:
        sys.settrace(tracer)
    if len(rules.standings(state).scores) != seats:
        raise MalformedError("a state that does not have the match's seats")
