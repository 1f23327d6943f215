"""What the server and its clients must agree on. The names below are the public surface."""

from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.randomness import between, draw
from deadheat_protocol.rules import Move, Rules, Setup, Standings, Step, Verdict
from deadheat_protocol.timing import SETTLE_MS

__all__ = [
    "CATALOG",
    "SETTLE_MS",
    "Catalog",
    "Move",
    "Rules",
    "Setup",
    "Standings",
    "Step",
    "Verdict",
    "between",
    "draw",
]
