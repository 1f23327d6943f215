"""The promise, measured in the simulator for each game and link, beside two other ways of judging."""

import argparse
from collections import Counter, defaultdict
from contextlib import nullcontext
from itertools import product
from math import sqrt
from multiprocessing import Pool
from random import Random
from unittest.mock import patch

from msgspec.structs import replace

from bench.fairness_chart import draw
from deadheat_client.net.link import LINKS
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.timing import REWIND_MS
from deadheat_server.core.node.lateness import Lateness
from deadheat_server.core.node.match import Match
from sim.cheats import BACK_DATE_MS, answering_late, back_dating, making_up_pings
from sim.trial import Plan, on_a_perfect_link, play, some_hardware

PLAIN = "true pongs"
CHEATS = {PLAIN: back_dating, "made-up pings": making_up_pings, "late pongs": answering_late}
BASELINE_EVERY = 3
"""The two baselines play one seed in this many."""
STANDARD_ERRORS = 3.5
RULES = OURS, ARRIVAL, TRUST = "Dead Heat", "by arrival", "trust any stamp"
_play = Match.play


def _by_arrival(match, seat, move, now_ms, **options):
    return _play(match, seat, replace(move, stamp=now_ms - match.origin_ms), now_ms, **options)


def _trusting(lag, stamp, arrival_ms, stall_ms):
    return "late" if arrival_ms - stamp > REWIND_MS else None


def judged(rule):
    if rule == OURS:
        return nullcontext()
    return patch.object(Match, "play", _by_arrival) if rule == ARRIVAL else patch.object(Lateness, "judge", _trusting)


def plan_of(game, link, seed):
    """A bot on the link against its equal on `lan`. Each link gets the same matches, on other computers."""
    random = Random(f"{link} {seed}")
    return Plan(game, seed, (some_hardware(random, LINKS[link]), some_hardware(random, LINKS["lan"])))


def honest_matches(job):
    """By link and rule: the counts that one seed adds to a row of the table."""
    game, seed = job
    perfect, rows = on_a_perfect_link(Plan(game, seed)).scores, {}
    for link, rule in product(LINKS, RULES if seed % BASELINE_EVERY == 0 else [OURS]):
        with judged(rule):
            found = play(plan_of(game, link, seed), film=rule == OURS)
        assert not found.faults, (game, link, seed, found.faults)
        rows[link, rule] = {
            "matches": 1,
            "wins": (found.places[0] < found.places[1]) + (found.places[0] == found.places[1]) / 2,
            "differ": not any(found.voids) and found.scores != perfect,
            "moves": found.accepted[0] + found.voids[0],
            "voids": found.voids[0],
            "frames": found.frames,
            "wrong_frames": found.wrong_frames,
            "desyncs": found.desyncs,
        }
    return rows


def back_dated_match(job):
    """By cheat and rule."""
    game, seed = job
    trials = [(cheat, OURS) for cheat in CHEATS] + [(PLAIN, TRUST)] * (seed % BASELINE_EVERY == 0)
    rows = {}
    for cheat, rule in trials:
        with judged(rule):
            found = play(plan_of(game, "broadband", seed), CHEATS[cheat](), film=False)
        # Its opponent is on `lan`, and so has the shorter round trips.
        cheater = max(found.result.players, key=lambda player: player.rtt_ms)
        rows[cheat, rule] = {
            "matches": 1,
            "accepted": found.accepted[0],
            "moves": found.accepted[0] + found.voids[0],
            "rtt_ms": cheater.rtt_ms,
            "allowed_ms": cheater.allowed_late_ms,
        }
    return rows


def totals(pool, work, game, matches):
    sums = defaultdict(Counter)
    for rows in pool.imap(work, [(game, seed) for seed in range(matches)]):
        for key, row in rows.items():
            sums[key].update(row)
    return sums


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.fairness", description=__doc__)
    parser.add_argument("--matches", type=int, default=300, help="for each game and link")
    parser.add_argument("--chart", metavar="FILE.png", help="draw the chart too")
    arguments = parser.parse_args()
    matches, wins, accepted = arguments.matches, {}, {}
    margin = STANDARD_ERRORS * sqrt(0.25 / matches)
    print(f"Over {matches} matches, a fair win rate is within {margin:.1%} of 50%.\n")
    print("| game | link | rule | matches | scores differ | win rate | honest moves void | wrong frames | desyncs |")
    print("|---|---|---|---|---|---|---|---|---|")
    with Pool() as pool:
        for game in CATALOG:
            for (link, rule), row in totals(pool, honest_matches, game, matches).items():
                rate = wins[game, link, rule] = row["wins"] / row["matches"]
                voids = f"{row['voids']} of {row['moves']} ({row['voids'] / row['moves']:.3%})"
                frames = f"{row['wrong_frames']} of {row['frames']}" if row["frames"] else ""
                cells = (
                    game,
                    link,
                    rule,
                    row["matches"],
                    int(row["differ"]),
                    f"{rate:.1%}",
                    voids,
                    frames,
                    row["desyncs"],
                )
                print("|", " | ".join(map(str, cells)), "|", flush=True)
        print(f"\nMoves accepted from a client on broadband that back-dates them all by {BACK_DATE_MS} ms:")
        for game in CATALOG:
            for (cheat, rule), row in totals(pool, back_dated_match, game, matches).items():
                share = row["accepted"] / row["moves"]
                if cheat == PLAIN:
                    accepted[game, rule] = share
                rtt_ms, allowed_ms = (row[key] / row["matches"] for key in ("rtt_ms", "allowed_ms"))
                shown = f"; the result shows a round trip of {rtt_ms:.0f} ms and {allowed_ms:.0f} ms allowed"
                print(f"  {game}, {rule}, {cheat}: {share:.1%}{shown * (rule == OURS)}", flush=True)
    if arguments.chart:
        draw(arguments.chart, wins, accepted, margin)


if __name__ == "__main__":
    main()
