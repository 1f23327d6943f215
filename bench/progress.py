"""What a long history costs: the menu's look at it, adding a run to it, and opening the progress screen.

Run as `python -m bench.progress`. Each is timed on a real folder, with one run and with many.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter, time

from deadheat_client.presentation.screens.menu import MenuModel
from deadheat_client.presentation.screens.progress import ProgressModel
from deadheat_client.profile.progress import ProgressFolder
from deadheat_client.progress.history import History
from tests.rigs.models import Player
from tests.rigs.progress import played, with_history
from tests.rigs.town import Town

MENU_TARGET_MS = 1
"""How much longer the menu may take to open with the long history."""


def measure(runs, rounds):
    """The median time of each step, in ms."""
    player = Player(Town())

    def open_progress():
        player.push(progress := ProgressModel(player))
        while not progress.charts:
            player.update(0)

    with tempfile.TemporaryDirectory() as folder:
        games = [played(at_s=int(time()) - 400 * age) for age in reversed(range(runs))]
        history = player.platform.history = History(with_history(ProgressFolder(Path(folder)), games), [])
        steps = {
            "open the menu": lambda: player.push(MenuModel(player)),
            "open progress": open_progress,
            "add a run": lambda: history.add(played(), (), ()),
        }
        medians = {}
        for name, step in steps.items():
            times_ms = []
            for _ in range(rounds):
                start = perf_counter()
                step()
                times_ms.append(1000 * (perf_counter() - start))
                player.quit()
            medians[name] = median(times_ms)
    return medians


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=31)
    arguments = parser.parse_args()
    short, long = (measure(runs, arguments.rounds) for runs in (1, arguments.runs))
    print(f"{'median ms':16}{'1 run':>10}{f'{arguments.runs:,} runs':>14}")
    for name in short:
        print(f"{name:16}{short[name]:10.2f}{long[name]:14.2f}")
    return 0 if long["open the menu"] - short["open the menu"] < MENU_TARGET_MS else 1


if __name__ == "__main__":
    sys.exit(main())
