"""Play any number of seeded trials, and print the seed of each that breaks the promise."""

import argparse
import sys

from sim import cluster_trial, trial
from sim.planted_faults import FAULTS, planted


def _violations(arguments: argparse.Namespace, seed: int) -> list[str]:
    try:
        with planted(arguments.plant):
            if arguments.cluster:
                return cluster_trial.violations(cluster_trial.some_evening(seed))
            return trial.violations(trial.some_plan(seed, arguments.seconds))
    except Exception as error:
        return [repr(error)]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m sim", description=__doc__)
    parser.add_argument("--trials", type=int, default=100, help="how many to play (default: 100)")
    parser.add_argument("--seed", type=int, default=0, help="the first trial's seed (default: 0)")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--seconds", type=int, default=0, help="cap the length of each match")
    kind.add_argument("--cluster", action="store_true", help="play evenings on two lobbies and three nodes that fail")
    parser.add_argument("--plant", choices=FAULTS, help="with --cluster: plant this fault in the server")
    arguments = parser.parse_args()
    flags = "--cluster" if arguments.cluster else f"--seconds {arguments.seconds}"
    flags += f" --plant {arguments.plant}" if arguments.plant else ""
    failures = 0
    for seed in range(arguments.seed, arguments.seed + arguments.trials):
        if broken := _violations(arguments, seed):
            failures += 1
            print("; ".join(broken))
            print(f"  repeat it with: python -m sim --trials 1 --seed {seed} {flags}", flush=True)
    print(f"{arguments.trials - failures} of {arguments.trials} trials kept the promise")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
