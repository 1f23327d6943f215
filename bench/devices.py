"""What a device costs its player: a modelled phone against an equally skilled person in the window.

Matches are seeded and played straight on the rules, so nothing here depends on the machine's speed.
"""

import argparse
import sys
from dataclasses import replace

from bench.bots import report
from sim.devices import GAMES, LAPTOP, PHONE, SIDEWAYS, Equipment, duels

EVEN = 45, 55
PHONE_DELAYS_MS = 35, 65, 90, 115, 140
HIT_RATE_TOLERANCE = 1.5

# Each row has a label, the game, the first seat's equipment, and the least and most that it should win.
ROWS = (
    ("breakpoint, upright at 390 × 720", "breakpoint", PHONE, (35, 100)),
    ("breakpoint, sideways at 844 × 340", "breakpoint", replace(PHONE, touch_screen=SIDEWAYS), (35, 100)),
    ("pendulum", "pendulum", PHONE, EVEN),
    ("groove", "groove", PHONE, EVEN),
    ("pendulum, 115 ms, calibrated", "pendulum", replace(PHONE, delay_ms=115, calibrated=True), EVEN),
    *((f"{game}, a mouse in a browser", game, Equipment("browser", LAPTOP.delay_ms), EVEN) for game in GAMES),
)


def targets(matches):
    for label, game, equipment, (least, most) in ROWS:
        percent = duels(game, equipment, LAPTOP, matches).win_percent
        yield report(label, f"{percent:5.1f}%  ({least} to {most})", least <= percent <= most)
    led, plain = (
        duels("breakpoint", each, each, matches).hit_percent for each in (LAPTOP, replace(LAPTOP, leads=False))
    )
    figure = f"{led:5.1f}%  ({plain:.1f}% with no lead)"
    yield report("a mouse's hits on the classic dot", figure, led >= plain - HIT_RATE_TOLERANCE)


def by_delay(matches):
    print(f"\nAn upright phone's wins by its delay, in {matches} matches a cell")
    print(f"{'':8}{''.join(f'{game:>12}' for game in GAMES)}{'calibrated':>12}")
    for delay_ms in PHONE_DELAYS_MS:
        phone = replace(PHONE, delay_ms=delay_ms)
        cells = [*((game, phone) for game in GAMES), ("pendulum", replace(phone, calibrated=True))]
        shown = (f"{duels(game, each, LAPTOP, matches).win_percent:11.1f}%" for game, each in cells)
        print(f"{delay_ms:5} ms{''.join(shown)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1000, help="seeded matches a cell (default: 1000)")
    parser.add_argument("--delay-matches", type=int, help="the same in the table by delay (default: a fifth as many)")
    options = parser.parse_args()
    delay_matches = options.delay_matches or max(2, options.matches // 5)
    if min(options.matches, delay_matches) < 2:
        parser.error("a cell needs at least 2 matches")
    print(f"The first player's wins against an equal in the window, in {options.matches} matches a cell")
    met = [*targets(options.matches)]
    by_delay(delay_matches)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
