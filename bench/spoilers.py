"""How soon two honest players meet in a queue with two spoilers of each kind. It runs on virtual time."""

import argparse
from statistics import median

from tests.rigs.spoilers import KINDS, time_to_meet

TARGET_MS = 15_000
HEAD_STARTS_MS = 0, 3000, 15_000, 30_000
"""How long the spoilers have been at it when the first honest player comes."""
DISGUISES = {
    "keep their keys": {},
    "take a new key each time": {"new_keys": True},
    "take a new key and address each time": {"new_keys": True, "addresses": "new"},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100, help="seeded ones for each line (default: 100)")
    trials = parser.parse_args().trials
    print(f"{'spoilers who':40}within {TARGET_MS // 1000} s  median s  longest s")
    for label, disguise in DISGUISES.items():
        waits_ms = [
            time_to_meet(seed, KINDS * 2, head_start_ms=HEAD_STARTS_MS[seed % len(HEAD_STARTS_MS)], **disguise)
            for seed in range(trials)
        ]
        met = f"{sum(ms <= TARGET_MS for ms in waits_ms)} of {trials}"
        print(f"{label:40}{met:>11}{median(waits_ms) / 1000:10.1f}{max(waits_ms) / 1000:11.1f}", flush=True)


if __name__ == "__main__":
    main()
