"""What the server and its clients must agree on. The names below are the public surface."""

# Importing these modules registers their messages, which must be known before the first one is decoded.
from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.features import daily, fair_play, friends, social, tournament_changes, tournaments  # noqa: F401
from deadheat_protocol.randomness import between, draw
from deadheat_protocol.rules import Move, Rules, Setup, Standings, Step, Verdict
from deadheat_protocol.timing import SETTLE_MS
from deadheat_protocol.traits import Traits

__all__ = [
    "CATALOG",
    "SETTLE_MS",
    "Catalog",
    "Move",
    "Rules",
    "Setup",
    "Standings",
    "Step",
    "Traits",
    "Verdict",
    "between",
    "draw",
]
