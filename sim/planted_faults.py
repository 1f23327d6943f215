"""Faults that can be planted in the server, each to show that the cluster's trials would find it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from unittest.mock import patch

from deadheat_server.cluster.lease import Lease
from deadheat_server.cluster.roster import KnownNode, Roster
from deadheat_server.core.effects import Effect
from deadheat_server.core.journal import Journal
from deadheat_server.core.node.node import Node

_open_nodes = Roster.open_nodes


def _resolve_without_asking(journal: Journal, match_id: str, then: Callable[[None, int], object]) -> None:
    journal.answers.append(lambda now_ms: then(None, now_ms))


def _unguarded_tick(node: Node, now_ms: int) -> list[Effect]:
    effects: list[Effect] = []
    for step in (node._note_stall, node._take_instructions, node._attend_due):
        step(effects, now_ms)
    # Every tick reports, so that a failing report meets the tick in which a match ends.
    node.publish(now_ms)
    return effects


FAULTS: dict[str, list[tuple[type, str, object]]] = {
    "silence-means-lost": [(Journal, "resolve", _resolve_without_asking), (Node, "_abort", lambda *_: [])],
    "every-lobby-leads": [
        (Lease, "is_held", lambda *_: True),
        (Lease, "hear", lambda lease, *_: setattr(lease, "leading", True)),
    ],
    "versions-unheeded": [(Roster, "open_nodes", lambda roster, now_ms, *_: _open_nodes(roster, now_ms))],
    "no-node-rests": [(KnownNode, "resting", False)],
    "unguarded-tick": [(Node, "tick", _unguarded_tick)],
}
"""By name: each class, the attribute to replace, and what replaces it."""


def planted(fault: str | None) -> AbstractContextManager[object]:
    stack = ExitStack()
    for owner, name, faulty in FAULTS[fault] if fault else ():
        stack.enter_context(patch.object(owner, name, faulty))
    return stack
