"""How often the best of 12 graded bots wins a tournament, and how long it takes. Nothing here reads a clock.

Every match is played on the real rules, and the server's own code draws the rounds and keeps the table.
"""

import argparse
from collections import Counter
from random import Random
from statistics import fmean

from deadheat_protocol.bots import BOTS
from deadheat_protocol.bots.bot import Person
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.features.tournament_shape import estimate_ms, pause_ms, short_pause_ms
from deadheat_protocol.features.tournaments import Plan
from deadheat_protocol.match.results import START_RATING, Player
from deadheat_protocol.rules import Setup
from deadheat_protocol.timing import COUNTDOWN_MS, SETTLE_MS
from deadheat_server.features.tournaments import events
from deadheat_server.features.tournaments.record import TournamentRecord
from tests.rigs.bouts import play

ENTRANTS = 12
BEST_SLACK, WORST_SLACK = 0.68, 1.5
"""From `hard` to `easy`, in equal ratios: each bot is 7% slower and less steady than the one above it."""


def graded_bot(game, grade, seed):
    person = Person("medium", seed)
    person.slack *= BEST_SLACK * (WORST_SLACK / BEST_SLACK) ** (grade / (ENTRANTS - 1))
    return BOTS[game](person)


def play_match(record, index, random):
    """Play a fixture's next match, and return how long it took. A player's id is their grade."""
    fixture = record.format.fixtures[index]
    players, rules = tuple(fixture.players), CATALOG[record.format.game(fixture)]
    bots = [graded_bot(rules.id, int(player), random.getrandbits(32)) for player in players]
    standings = play(rules, Setup(rules.version, random.getrandbits(31), len(players)), bots).standings
    places = tuple(1 + sum(other > score for other in standings.scores) for score in standings.scores)
    match = str(len(record.counted))
    record.apply(events.Ordered(match, index))
    record.apply(events.Played(match, players, places, standings.scores))
    return COUNTDOWN_MS + standings.ended_ms + SETTLE_MS


def play_tournament(plan, random):
    """The best bot's place, the winner's grade, the matches that each played, and the length in milliseconds."""
    record = TournamentRecord("KRMX", events.Created(plan, Player("organiser", "organiser", True), ""))
    # At a party nobody has a rating, so the seeding is luck.
    for grade in random.sample(range(ENTRANTS), ENTRANTS):
        record.apply(events.Entered(Player(str(grade), str(grade), True), START_RATING))
    record.apply(events.Started())
    total_ms = 0
    while record.round < record.rounds:
        total_ms += pause_ms(plan) if record.round else short_pause_ms(plan)
        record.apply(events.RoundBegan(()))
        fixture_ms = Counter()
        while undecided := record.undecided():
            for index in undecided:
                fixture_ms[index] += (short_pause_ms(plan) if fixture_ms[index] else 0) + play_match(
                    record, index, random
                )
        total_ms += max(fixture_ms.values())
    table = record.table()
    seats = sum(len(result.players) for fixture in record.format.fixtures for result in fixture.results)
    return next(place for place, player, _ in table if player == "0"), int(table[0][1]), seats / ENTRANTS, total_ms


def report(label, plan, tournaments):
    places, winners, matches, lengths_ms = zip(
        *(play_tournament(plan, Random(n)) for n in range(tournaments)), strict=True
    )
    won = fmean(place == 1 for place in places)
    margin = 1.96 * (won * (1 - won) / tournaments) ** 0.5
    print(
        f"{label:32}{won:5.0%} ±{100 * margin:2.0f}{fmean(place <= 3 for place in places):12.0%}"
        f"{fmean(grade < 3 for grade in winners):15.0%}{fmean(matches):14.1f}"
        f"{fmean(lengths_ms) / 60_000:9.1f}{estimate_ms(plan, ENTRANTS, CATALOG) / 60_000:11.1f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tournaments", type=int, default=100, help="seeded ones for each line (default: 100)")
    parser.add_argument("--game", choices=list(CATALOG), action="append", help="may be repeated (default: all in turn)")
    parser.add_argument("--sweep", action="store_true", help="also try other numbers of rounds and of wins")
    options = parser.parse_args()
    games = tuple(options.game or CATALOG)
    heats, knockout = Plan("heats", games), Plan("knockout", games)
    print(f"{'':28}best bot wins  in top 3  top 3 bot wins  matches each  minutes  estimated")
    for rounds in sorted({heats.rounds, *((2, 4, 6, 8) if options.sweep else ())}):
        label = f"heats, {rounds} rounds" + " (default)" * (rounds == heats.rounds)
        report(label, Plan("heats", games, rounds=rounds), options.tournaments)
    for first_to in sorted({knockout.first_to, *((1, 2, 3) if options.sweep else ())}):
        label = f"knockout, first to {first_to}" + " (default)" * (first_to == knockout.first_to)
        report(label, Plan("knockout", games, first_to=first_to), options.tournaments)


if __name__ == "__main__":
    main()
