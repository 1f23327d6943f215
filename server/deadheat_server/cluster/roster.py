"""The nodes that a lobby knows of: what each last said of itself, and which should have the next match."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from msgspec import Struct

from deadheat_server.cluster.messages import REPORT_EVERY_MS, REPORT_LIFE_MS, SILENCE_MS, NodeReport, NodeState

STALL_MS = 1000
OUTAGE_SILENCE_MS = 20_000
"""How long the lobby waits for a node that went silent while Redis was away. The node may have shown results that still
wait in its outbox, so it is given time to restart.
"""


class KnownNode(Struct, eq=False):
    id: str
    state: NodeState
    heard_ms: int
    number: int = -1
    in_step: bool = False
    """True if the lobby has missed none of this node's reports since its last whole one."""
    asked_ms: int | None = None
    pending: int = 0
    """The orders that this node has yet to answer."""
    hidden: bool = False
    """True if the node gave a loopback address to a public lobby, and no player has reached it."""
    insecure: bool = False
    """True if the lobby has TLS and the node has none, so that clients would refuse to send it their seats' tokens."""

    @property
    def room_for(self) -> int:
        return 0 if self.insecure else max(0, self.state.room_for - self.pending)

    @property
    def unreachable(self) -> bool:
        return self.hidden or self.insecure or self.state.reach == "unreached"

    @property
    def resting(self) -> bool:
        return self.hidden or self.state.resting

    def may_ask(self, now_ms: int) -> bool:
        """Whether the lobby may ask this node for a whole report now."""
        if self.in_step or (self.asked_ms is not None and now_ms - self.asked_ms < REPORT_EVERY_MS):
            return False
        self.asked_ms = now_ms
        return True


class Roster:
    def __init__(self, public_url: str | None) -> None:
        self.nodes: dict[str, KnownNode] = {}
        self._public = public_url is not None and not _is_loopback(public_url)
        self._secure = _is_secure(public_url or "")
        self._listening_since_ms = 0
        self._listened_ms: int | None = None
        self._cut_off_ms: int | None = None

    def listen(self, now_ms: int, *, connected: bool) -> None:
        """Note that the lobby is listening, at every tick. Time when it was stalled or cut off is no node's silence."""
        if not connected or self._listened_ms is None or now_ms - self._listened_ms > STALL_MS:
            self._listening_since_ms = now_ms
        if not connected and self.nodes:
            self._cut_off_ms = now_ms
        self._listened_ms = now_ms

    def is_silence(self, since_ms: int, now_ms: int) -> bool:
        """Whether the lobby has listened for long enough since the given time to give up on a silent node."""
        outage_since = self._cut_off_ms is not None and since_ms <= self._cut_off_ms
        return now_ms - max(since_ms, self._listening_since_ms) >= (OUTAGE_SILENCE_MS if outage_since else SILENCE_MS)

    def hear(self, report: NodeReport, now_ms: int) -> KnownNode | None:
        """Take in a node's report, and return that node. None if a later report has overtaken this one."""
        state = report.state
        node = self.nodes.setdefault(report.node, KnownNode(report.node, state, now_ms))
        if report.number <= node.number:
            return None
        node.in_step = report.whole or (node.in_step and report.number == node.number + 1)
        node.number, node.state, node.heard_ms = report.number, state, now_ms
        node.hidden = self._public and state.reach != "reached" and _is_loopback(state.address or "")
        node.insecure = self._secure and state.address is not None and not _is_secure(state.address)
        return node

    def remove_silent(self, now_ms: int) -> list[KnownNode]:
        silent = [node for node in self.nodes.values() if self.is_silence(node.heard_ms, now_ms)]
        return [self.nodes.pop(node.id) for node in silent]

    def open_nodes(self, now_ms: int, game: str | None = None, version: int = 1) -> list[KnownNode]:
        """The nodes that could start a match now, of this game if one is given."""
        return [
            node
            for node in self.nodes.values()
            if node.room_for
            and node.in_step
            and now_ms - node.heard_ms <= REPORT_LIFE_MS
            and (game is None or node.state.versions.get(game, 0) >= version)
        ]

    def choose(self, now_ms: int, game: str | None = None, version: int = 1) -> KnownNode | None:
        """The least loaded node. One that players lately failed to reach is a last resort, but is never ruled out."""
        nodes = self.open_nodes(now_ms, game, version)
        return min(nodes, key=lambda node: (node.resting, node.state.load + node.pending, node.id), default=None)


def _is_secure(url: str) -> bool:
    return url.startswith(("wss://", "https://"))


def _is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
