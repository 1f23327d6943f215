"""Whether a player could start a match here and have it recorded and, if not, why not."""

import asyncio
import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, get_args

from msgspec import Struct

from deadheat_protocol.catalog import Catalog
from deadheat_server.clock import now_ms
from deadheat_server.cluster.roster import KnownNode, Roster
from deadheat_server.core.node.node import Node
from deadheat_server.core.router import Router
from deadheat_server.runtime.open_lobby import OpenLobby
from deadheat_server.store import Store, StoreError
from deadheat_server.store.errors import Trouble
from deadheat_server.store.outbox import Outbox, OutboxError

if TYPE_CHECKING:
    from deadheat_server.cluster.redis import RedisMailboxes

log = logging.getLogger(__name__)

CHECK_S = 1
NO_LOBBY_MS = 10_000
"""How long a node may see no lobby before that is a problem. It is longer than a takeover or a normal start."""

Kind = Literal[
    "store",
    "outbox",
    "channels",
    "standby",
    "stopping",
    "no_room",
    "no_lobby",
    "no_node",
    "unreachable",
    "loading",
    "journal",
    "job",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
_STORE_SUMMARIES: dict[Trouble, str] = {
    "away": "The store is away.",
    "full": "The store is full.",
    "read_only": "The store is read-only.",
    "lost": "The store is lost.",
    "rolled_back": "The store has gone backwards.",
    "unsafe": "The store can lose acknowledged writes.",
    "damaged": "The store is damaged.",
}


class Problem(Struct, frozen=True):
    kind: Kind
    summary: str
    """The problem in words for the public, which name no host and no path."""
    detail: str
    """The problem in words for the log: the cause, a semicolon and the remedy."""
    node: str = ""
    """The node that has the problem, if it concerns only one of a lobby's nodes. The lobby is then still healthy."""


class Health:
    def __init__(
        self, router: Router, catalog: Catalog, store: Store, outbox: Outbox, channels: "RedisMailboxes | None"
    ) -> None:
        self.stopping = False
        self.lobby: OpenLobby | None = None
        self._router, self._games, self._channels = router, tuple(catalog), channels
        self._store, self._outbox = store, outbox
        self._store_error: StoreError | None = None
        self._outbox_error: OutboxError | None = None
        self._seen: dict[tuple[str, str], Problem] = {}
        self._logged: dict[tuple[str, str], Problem] = {}

    def problems(self) -> list[Problem]:
        router = self._router
        problems = [*self._of_storage(), *self._of_channels(), *self._of_lobby()]
        if self.stopping:
            problems.append(Problem("stopping", "It is stopping.", "it is stopping"))
        elif router.standing_by:
            detail = "standing by: another lobby on this Redis has the players; this one takes over if that one stops"
            problems.append(Problem("standby", "It is standing by for another lobby.", detail))
        elif router.node:
            problems += _of_own_node(router.node)
        elif router.lobby and not (self._channels and self._channels.trouble):
            problems += _of_nodes(router.lobby.placements.roster, self._games)
        return problems

    def failures(self) -> list[Problem]:
        return [problem for problem in self.problems() if not problem.node]

    async def watch(self) -> None:
        await asyncio.gather(self._watch_store(), self._watch_the_rest())

    async def check_outbox(self) -> None:
        if node := self._router.node:
            try:
                await self._outbox.check()
                self._outbox_error = None
            except OutboxError as error:
                self._outbox_error = error
            node.can_keep_results = self._outbox_error is None

    async def check_store(self) -> None:
        try:
            await self._store.check()
            self._store_error = None
        except StoreError as error:
            self._store_error = error

    async def _watch_store(self) -> None:
        while True:
            await asyncio.sleep(CHECK_S)
            await self.check_store()

    async def _watch_the_rest(self) -> None:
        while not self.stopping:
            self._log_changes()
            await asyncio.sleep(CHECK_S)
            await self.check_outbox()

    def _log_changes(self) -> None:
        """Log a problem once it has lasted for two checks, and log its end once it has been gone for two."""
        before, self._seen = self._seen, {(problem.summary, problem.node): problem for problem in self.problems()}
        for key in [key for key in self._logged if key not in before and key not in self._seen]:
            problem = self._logged.pop(key)
            if problem.kind != "standby":
                log.info("no longer so: %s", problem.detail.partition(";")[0], extra={"problem": problem.kind})
        for key, problem in self._seen.items():
            if key in before and key not in self._logged:
                self._logged[key] = problem
                level = logging.INFO if problem.kind == "standby" else logging.WARNING
                log.log(level, "%s", problem.detail, extra={"problem": problem.kind})

    def _of_storage(self) -> Iterator[Problem]:
        if error := self._store_error:
            yield Problem("store", _STORE_SUMMARIES[error.kind], str(error))
        if self._outbox_error:
            yield Problem("outbox", "Results cannot be written to its disk.", str(self._outbox_error))

    def _of_lobby(self) -> Iterator[Problem]:
        if (open_lobby := self.lobby) is None:
            return
        gate = open_lobby.lobby.gate
        if subjects := sorted({*open_lobby.journal.failing, *gate.refused}):
            detail = (
                f"the lobby cannot use the {', '.join(subjects[:5])}; see the log, and import a backup if it is damaged"
            )
            yield Problem("journal", "Some of what is stored cannot be read or written.", detail)
        # While the whole store is in trouble, report only that, since it causes every problem that is checked below.
        if self._store_error:
            return
        if not gate.is_open:
            detail = "the lobby is still reading or upgrading its store; players wait meanwhile"
            yield Problem("loading", "The lobby is still loading.", detail)
        for name, cause in open_lobby.jobs.stuck().items():
            yield Problem("job", f"A background job is stuck: {name}.", f"{name} is stuck; {cause}")

    def _of_channels(self) -> Iterator[Problem]:
        channels = self._channels
        if channels and channels.trouble and not self._store_error:
            detail = f"orders and reports cannot pass through Redis ({channels.trouble}); check that it allows channels"
            yield Problem("channels", "The lobby and the nodes cannot hear each other.", detail)
        elif channels and channels.connected and self._router.node and now_ms() - channels.lobby_seen_ms > NO_LOBBY_MS:
            detail = "no lobby gives this node matches; start one with --role lobby and the same --store"
            yield Problem("no_lobby", "There is no lobby.", detail)


def _of_own_node(node: Node) -> Iterator[Problem]:
    if node.can_keep_results and (why := node.why_closed):
        yield Problem("no_room", f"{why.partition(';')[0].capitalize()}.", f"no match can start here, as {why}")
    if node.reachability.state == "unreached":
        yield Problem("unreachable", "Players cannot reach it.", _unreachable(node.address))


def _of_nodes(roster: Roster, games: tuple[str, ...]) -> Iterator[Problem]:
    for node in roster.nodes.values():
        yield from _of_one_node(node)
    open_nodes = roster.open_nodes(now_ms())
    reachable = [node for node in open_nodes if not node.unreachable]
    if not roster.nodes:
        detail = "no match node reports to this lobby; start one with --role match and the same --store"
        yield Problem("no_node", "There is no match node.", detail)
    elif not open_nodes and not all(node.unreachable for node in roster.nodes.values()):
        yield Problem("no_room", "No match node has room.", "no node has room for a match; their own logs say why")
    elif not reachable:
        detail = "players can reach no node that has room; check each one's --public-url"
        yield Problem("unreachable", "Players cannot reach any match node.", detail)
    elif lacking := ", ".join(game for game in games if not any(game in node.state.versions for node in reachable)):
        detail = f"no node with room has the rules of {lacking}; upgrade the nodes"
        yield Problem("no_node", f"No match node has the rules of {lacking}.", detail)


def _of_one_node(node: KnownNode) -> Iterator[Problem]:
    address = node.state.address
    if node.unreachable or node.resting:
        yield Problem("unreachable", "Players cannot reach a node.", _unreachable(address), node.id)


def _unreachable(address: str | None) -> str:
    remedy = "give it a --public-url that leads to it, with TLS if the lobby has it, and check the proxy"
    return f"players do not reach the node at {address}, so other nodes are preferred; {remedy}"
