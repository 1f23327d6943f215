"""Whether skill wins: each bot level against the one below, solo Groove Grid, and shortcuts against `medium`."""

import argparse
import sys
from functools import partial
from itertools import pairwise
from statistics import median, quantiles

from bench.shortcuts import Guesser, Hedger, Masher, Spammer
from deadheat_protocol.bots import SKILLS, make_bot
from deadheat_protocol.catalog import CATALOG, traits_of
from deadheat_protocol.rules import NO_OPTIONS, Setup
from tests.rigs.bouts import play

LONGEST_SOLO_MS = 600_000


def win_percent(game, challenger, holder, matches, options=NO_OPTIONS):
    """How often the bots that `challenger` makes from a seed outscore those of `holder`."""
    rules, wins = CATALOG[game], 0
    for seed in range(matches):
        bots = [challenger(2 * seed), holder(2 * seed + 1)]
        ours, theirs = play(rules, Setup(rules.version, seed, 2, 0, options), bots).standings.scores
        wins += ours > theirs
    return 100 * wins / matches


def report(label, figure, met):
    print(f"{label:38}{figure}{'' if met else '   MISSED'}", flush=True)
    return met


def name_of(game, options):
    return "large dot" if options.large_dot else game


def ladder(game, matches, options):
    for lower, higher in pairwise(SKILLS):
        percent = win_percent(game, partial(make_bot, game, higher), partial(make_bot, game, lower), matches, options)
        yield report(
            f"{name_of(game, options)}: {higher} beats {lower}", f"{percent:5.1f}%  (75 to 97)", 75 <= percent <= 97
        )


def shortcuts(game, matches, options):
    for kind in (Spammer, Masher, Guesser, *([Hedger] if game == "breakpoint" else [])):
        percent = win_percent(game, partial(kind, game), partial(make_bot, game, "medium"), matches, options)
        yield report(
            f"{name_of(game, options)}: {kind.__name__.lower()} beats medium",
            f"{percent:5.1f}%  (50 at most)",
            percent <= 50,
        )


def solo_groove(matches):
    rules = CATALOG["groove"]
    for skill in SKILLS:
        setups = [Setup(rules.version, seed, 1, LONGEST_SOLO_MS) for seed in range(matches)]
        ends = [play(rules, setup, [make_bot("groove", skill, setup.seed)]).standings.ended_ms for setup in setups]
        low, *_, high = quantiles(ends, n=10)
        figure = (
            f"{median(ends) / 1000:5.1f} s median, {low / 1000:.0f} to {high / 1000:.0f} s for 8 in 10,"
            f" {max(ends) / 1000:.0f} s at most"
        )
        met = max(ends) < LONGEST_SOLO_MS and (skill != "medium" or 40_000 <= median(ends) <= 90_000)
        yield report(f"groove solo: {skill} lasts", figure, met)


def sweep(matches):
    """A hedger that waits long enough is `medium` itself, so its figures level out near 50%."""
    medium = partial(make_bot, "breakpoint", "medium")
    for guess_ms in range(1100, 2401, 100):
        guesser, hedger = (
            win_percent("breakpoint", partial(kind, "breakpoint", guess_ms=guess_ms), medium, matches)
            for kind in (Guesser, Hedger)
        )
        print(f"a guess at {guess_ms} ms: guesser wins {guesser:5.1f}%, hedger {hedger:5.1f}%", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200, help="seeded matches for each figure (default: 200)")
    parser.add_argument("--game", choices=list(CATALOG), help="only this game")
    parser.add_argument("--sweep", action="store_true", help="instead, try Breakpoint's guessers at many moments")
    options = parser.parse_args()
    if options.sweep:
        return sweep(options.matches)
    met = []
    for game in [options.game] if options.game else CATALOG:
        for each in dict.fromkeys([NO_OPTIONS, traits_of(game).options(CATALOG[game].version, touch=True)]):
            met += [*ladder(game, options.matches, each), *shortcuts(game, options.matches, each)]
        if game == "groove":
            met += solo_groove(options.matches)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
