"""Whether results outlast SIGKILL: bots play and a club meets while the server is killed and its store taken away."""

import argparse
import asyncio
import io
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from tests.rigs.kills import kill_repeatedly


async def both_stores(folder, kills, seed):
    kinds = ("sqlite", "redis")
    trials = [kill_repeatedly(kind, folder / kind, kills, seed) for kind in kinds]
    return dict(zip(kinds, await asyncio.gather(*trials, return_exceptions=True), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="on each store; one takes about 7 s")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    # The rig prints each server's log, which only a failure needs.
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()) as logs:
        outcomes = asyncio.run(both_stores(Path(folder), arguments.kills, arguments.seed))
    for kind, outcome in outcomes.items():
        if isinstance(outcome, BaseException):
            print(logs.getvalue()[-10_000:], f"{kind} FAILED with --seed {arguments.seed}", file=sys.stderr)
            raise outcome
        print(f"{kind}: nothing confirmed was lost, changed or doubled, and every rating follows from the results")
        for what, count in outcome.items():
            print(f"{count:8}  {what}")


if __name__ == "__main__":
    main()
