"""What follows from a tournament's plan and its number of entrants: its rounds, their games, and its length."""

from collections.abc import Sequence
from math import comb

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.features.tournaments import DEFAULT_PAUSE_S, Plan
from deadheat_protocol.match.replay import LONGEST_MATCH_MS
from deadheat_protocol.rules import MAX_SEATS, AnyRules, Setup
from deadheat_protocol.timing import COUNTDOWN_MS, SETTLE_MS

SHORT_PAUSE_MS = 8000
"""The pause before the first round, and between a tie's matches. It is never longer than the pause between rounds."""

_LENGTHS_MS: dict[tuple[str, int], int] = {}


def round_count(plan: Plan, entrants: int) -> int:
    return plan.rounds + 1 if plan.format == "heats" else max(1, (entrants - 1).bit_length())


def final_size(entrants: int) -> int:
    """How many players are in the final of a tournament of heats."""
    return max(2, min(MAX_SEATS, entrants // 2))


def game_of(games: Sequence[str], round_number: int, wins: int = 0) -> str:
    """The game of a fixture's match.

    The plan's games take turns from round to round, and within a tie after each win.
    """
    return games[(round_number - 1 + wins) % len(games)]


def pause_ms(plan: Plan) -> int:
    return 1000 * (plan.pause_s or DEFAULT_PAUSE_S)


def short_pause_ms(plan: Plan) -> int:
    return min(SHORT_PAUSE_MS, pause_ms(plan))


def estimate_ms(plan: Plan, entrants: int, catalog: Catalog, *, limit_ms: int = 0, rounds_done: int = 0) -> int:
    """How long a tournament's remaining rounds should take if everyone is there. `limit_ms` is the server's cap on a
    match.
    """
    rounds, total_ms = round_count(plan, entrants), 0.0
    for number in range(rounds_done + 1, rounds + 1):
        total_ms += pause_ms(plan) if number > 1 else short_pause_ms(plan)
        chances = [1.0] if plan.format == "heats" else _chances_of_matches(plan.first_to, _ties(entrants, number))
        for wins, chance in enumerate(chances):
            rules = catalog[game_of(plan.games, number, wins)]
            total_ms += chance * (_match_ms(rules, limit_ms) + (short_pause_ms(plan) if wins else 0))
    return round(total_ms)


def _ties(entrants: int, round_number: int) -> int:
    """How many ties a round of a knockout has. The tie for third place is played beside the final."""
    slots = (1 << (max(2, entrants) - 1).bit_length()) >> round_number
    return max(2, entrants) - slots if round_number == 1 else max(slots, 2 if entrants > 3 else 1)


def _chances_of_matches(first_to: int, ties: int) -> list[float]:
    """For each match that a tie can run to, the chance that any of a round's ties between equals needs that match."""
    chances, decided = [], 0.0
    for played in range(2 * first_to - 1):
        chances.append(1 - decided**ties)
        decided += comb(played, first_to - 1) / 2**played
    return chances


def _match_ms(rules: AnyRules, limit_ms: int) -> int:
    """The length of a game's versus match. It is fixed, so it is measured by simulating a match with no moves."""
    if (rules.id, limit_ms) not in _LENGTHS_MS:
        idle = rules.advance(rules.start(Setup(rules.version, 0, 2, limit_ms)), LONGEST_MATCH_MS).state
        _LENGTHS_MS[rules.id, limit_ms] = rules.standings(idle).ended_ms or LONGEST_MATCH_MS
    return COUNTDOWN_MS + _LENGTHS_MS[rules.id, limit_ms] + SETTLE_MS
