"""Whom the audit holds: scripts, real people's trials, bots and short cuts, and people shown the picture early.

Matches are played straight on the rules, so nothing here depends on the machine's speed.
"""

import argparse
import csv
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from bench.bots import report
from bench.shortcuts import Guesser, Hedger, Masher, Spammer
from deadheat_protocol.bots import SKILLS, make_bot
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.match.replay import attempts_in
from deadheat_protocol.timing import MOST_LEAD_MS
from deadheat_server.features.fair_play.audit import audit
from tests.rigs.pressers import normal, pointer_track, replay_by, replays_by

CAREER = 20
SHIFTS_MS = (50, 100, 150, 200)

# By label: the mean and spread of the timing, and whether the script must be held within three matches.
REACTING_SCRIPTS = {
    "perfect, 1 ms": (1, 0, True),
    "quick, 30 ±10": (30, 10, True),
    "quick, 80 ±20": (80, 20, True),
    "steady, 220 ±2": (220, 2, True),
    "steady, 180 ±4": (180, 4, True),
    "borderline, 120 ±15": (120, 15, False),
    "borderline, 200 ±6": (200, 6, False),
    "imitating, 170 ±15": (170, 15, False),
}
AIMING_SCRIPTS = {
    "perfect, 0 ms": (0, 0, True),
    "precise, 0 ±1": (0, 1, True),
    "steady, 25 ±1.5": (25, 1.5, True),
    "borderline, 0 ±2": (0, 2, False),
    "borderline, 0 ±3": (0, 3, False),
    "imitating, 0 ±6": (0, 6, False),
}
TRIALS = {
    "breakpoint": (("reaction.csv", "ms"),),
    "pendulum": (("timing.csv", "error_ms"),),
    "groove": (("choice.csv", "ms"), ("reaction.csv", "ms")),
}


def verdict(replays):
    return audit(replays, CATALOG)[0].verdict


def tally(verdicts):
    counts = Counter(verdicts)
    return counts, f"{counts['held']:3} held, {counts['review']:3} to review, of {counts.total()}"


def script(game, mean_ms, spread_ms, seed):
    return verdict(replays_by(game, normal(mean_ms, spread_ms, seed), 3, first_seed=3 * seed))


def person(game, trials):
    """The verdicts on one career without a pointer track, and with one."""
    replays = replays_by(game, cycle(trials), CAREER, first_seed=len(trials))
    return verdict(replays), verdict(replace(replay, pointers=(cached_track(game), b"")) for replay in replays)


def shown_early(game, shift_ms, trials):
    return verdict(replays_by(game, cycle(ms - shift_ms for ms in trials), 5, first_seed=len(trials)))


def with_most_lead(game, trials):
    return verdict(replays_by(game, cycle(ms - MOST_LEAD_MS for ms in trials), CAREER, first_seed=len(trials)))


def bot(game, make, first_seed):
    return verdict(replay_by(game, make(seed), seed) for seed in range(first_seed, first_seed + CAREER))


cached_track = cache(pointer_track)


def read_trials(path, column, people):
    by_person = defaultdict(list)
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            # Among reactions, 0 is the code for a false start.
            by_person[row["person"]].append(int(row[column]) or (-1 if column == "ms" else 0))
    return list(islice(by_person.values(), people))


def scripts(pool, game, careers):
    for label, (mean_ms, spread_ms, wanted) in (AIMING_SCRIPTS if game == "pendulum" else REACTING_SCRIPTS).items():
        counts, figure = tally(pool.map(partial(script, game, mean_ms, spread_ms), range(careers)))
        yield report(f"  script: {label}", f"{figure}, in 3 matches", counts["held"] == careers or not wanted)


def honest_programs(pool, game, careers):
    kinds = {"hard bot": partial(make_bot, game, "hard")}
    for kind in (Guesser, Masher, Spammer, *([Hedger] if game == "breakpoint" else [])):
        kinds[kind.__name__.lower()] = partial(kind, game)
    for label, make in kinds.items():
        counts, figure = tally(pool.map(partial(bot, game, make), range(0, careers * CAREER, CAREER)))
        yield report(f"  {label}", f"{figure}, in {CAREER} matches", not counts["held"])


def real_people(pool, game, name, everyone):
    careers = list(pool.map(partial(person, game), everyone))
    for label, verdicts in zip(("no pointer", "with a pointer"), zip(*careers, strict=True), strict=True):
        counts, figure = tally(verdicts)
        met = not counts["held"] and counts["review"] <= 0.02 * len(everyone)
        yield report(f"  {name}: {label}", f"{figure}, in {CAREER} matches", met)
    counts, figure = tally(pool.map(partial(with_most_lead, game), everyone))
    yield report(f"  {name}: the greatest lead", f"{figure}, in {CAREER} matches", not counts["held"])
    for shift_ms in SHIFTS_MS:
        counts, figure = tally(pool.map(partial(shown_early, game, shift_ms), everyone))
        caught = 1 - counts["clear"] / len(everyone)
        yield report(f"  {name}: {shift_ms} ms early", f"{figure}, in 5 matches: {caught:.0%} caught", True)


def place_bots(game, name, everyone):
    """Where each level's typical timing falls among the people's. For taps, that is the size of the error."""
    typical = [median(abs(ms) for ms in trials if ms > 0 or game == "pendulum") for trials in everyone]
    print(f"  {name}: people's medians are {min(typical):.0f} to {max(typical):.0f} ms, middle {median(typical):.0f}")
    for skill in SKILLS:
        replays = (replay_by(game, make_bot(game, skill, seed), seed) for seed in range(CAREER))
        matches = (attempts_in(replay, CATALOG)[0] for replay in replays)
        own = median(abs(ms) for attempts in matches for ms in attempts if ms is not None)
        beaten = sum(own < theirs for theirs in typical) / len(typical)
        print(f"  {name}: {skill} has {own:.0f} ms, better than {beaten:.0%} of them")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--trials", type=Path, metavar="DIR", help="a folder of real people's trials: see docs/fairness.md"
    )
    parser.add_argument("--people", type=int, help="only the first so many people of each file")
    parser.add_argument(
        "--careers", type=int, default=20, help="how many of each script, and a fifth as many of each bot (default: 20)"
    )
    parser.add_argument("--game", choices=list(CATALOG), help="only this game")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    options = parser.parse_args()
    met = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for game in [options.game] if options.game else CATALOG:
            print(game)
            met += [*scripts(pool, game, options.careers), *honest_programs(pool, game, max(1, options.careers // 5))]
            for name, column in TRIALS[game] if options.trials else ():
                everyone = read_trials(options.trials / name, column, options.people)
                met += real_people(pool, game, name, everyone)
                place_bots(game, name, everyone)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
