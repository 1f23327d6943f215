"""Play any number of seeded trials, and print the seed of each that breaks the promise."""

import argparse
import sys

from sim.trial import some_plan, violations


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m sim", description=__doc__)
    parser.add_argument("--trials", type=int, default=100, help="how many to play (default: 100)")
    parser.add_argument("--seed", type=int, default=0, help="the first trial's seed (default: 0)")
    parser.add_argument("--seconds", type=int, default=0, help="cap the length of each match")
    arguments = parser.parse_args()
    failures = 0
    for seed in range(arguments.seed, arguments.seed + arguments.trials):
        try:
            broken = violations(some_plan(seed, arguments.seconds))
        except Exception as error:
            broken = [repr(error)]
        if broken:
            failures += 1
            print("; ".join(broken))
            print(f"  repeat it with: python -m sim --trials 1 --seed {seed} --seconds {arguments.seconds}")
    print(f"{arguments.trials - failures} of {arguments.trials} trials kept the promise")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
