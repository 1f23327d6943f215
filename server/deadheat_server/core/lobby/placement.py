"""The lobby's side of `Mailboxes`: it orders matches, and follows them through the nodes' reports."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from deadheat_protocol.api import Live, LiveMatch, LivePlayer
from deadheat_protocol.messages import Seat
from deadheat_protocol.randomness import draw
from deadheat_protocol.results import Result
from deadheat_protocol.rules import Setup
from deadheat_server.cluster.mailboxes import Mailboxes
from deadheat_server.cluster.messages import ORDER_MS, REPORT_LIFE_MS, Ending, NodeReport, Order, Running
from deadheat_server.config.settings import Settings
from deadheat_server.core.lobby.guest import Guest, shared_version

MISSING_MS = 3000
"""A node is dead once it has been missing from the reports for this long, not merely after Redis restarts."""
CANCELLED_KEPT_MS = 30_000
_ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"


class Requester(Protocol):
    """Whatever asked for a match, and wants to know what came of it."""

    def finished(self, result: Result, now_ms: int) -> None: ...

    def called_off(self, absent: set[str], now_ms: int) -> None:
        """There was no match. `absent` are the players who are to blame."""


class Placement(Struct, eq=False):
    order: Order
    node: str
    ordered_ms: int
    requester: Requester | None
    """None for a match from before the lobby started."""
    merit: float = 0.0
    address: str | None = None
    running: Running | None = None
    missing_ms: int | None = None


class Change(Struct):
    """News of a placement for its players."""

    players: Sequence[str]
    result: Result | None = None
    lost: bool = False


class Placements:
    def __init__(self, settings: Settings, mailboxes: Mailboxes, random_bytes: Callable[[int], bytes]) -> None:
        self.by_match: dict[str, Placement] = {}
        self.by_player: dict[str, Placement] = {}
        self._settings, self._mailboxes, self._random_bytes = settings, mailboxes, random_bytes
        self._reports: Sequence[NodeReport] = ()
        self._reports_ms = 0
        self._pending: dict[str, Placement] = {}
        self._cancelled: dict[str, int] = {}
        self._seeds = 0

    def open_node(self, now_ms: int) -> str | None:
        """The least loaded node that has room."""
        if now_ms - self._reports_ms > REPORT_LIFE_MS:
            return None
        loads = []
        for report in self._reports:
            pending = sum(placement.node == report.node for placement in self._pending.values())
            if report.room_for > pending:
                loads.append((len(report.running) + pending, report.node))
        return min(loads)[1] if loads else None

    def place(
        self, guests: Sequence[Guest], game: str, requester: Requester, now_ms: int, *, rated: bool, listed: bool
    ) -> Placement | None:
        """Order a match, if a node has room for it."""
        node, version = self.open_node(now_ms), shared_version(guests, game)
        if node is None or version is None:
            return None
        order = Order(
            match="".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in self._random_bytes(10)),
            game=game,
            setup=Setup(version, self._next_seed(), len(guests), self._settings.match_seconds * 1000),
            players=tuple(guest.player for guest in guests),
            tokens=tuple(self._random_bytes(16) for _ in guests),
            rated=rated,
            listed=listed,
        )
        merit = sum(guest.rating(game) for guest in guests) / len(guests)
        placement = self._pending[order.match] = self._add(Placement(order, node, now_ms, requester, merit))
        self._mailboxes.send_order(node, order)
        return placement

    def seat(self, player_id: str) -> Seat | None:
        placement = self.by_player.get(player_id)
        if placement is None or placement.running is None:
            return None
        order = placement.order
        index = next(index for index, player in enumerate(order.players) if player.id == player_id)
        return Seat(order.match, order.tokens[index], placement.address)

    def follow(self, now_ms: int) -> Iterator[Change]:
        """Read the latest reports, and cancel the orders that none has shown in time."""
        reports = self._mailboxes.take_reports()
        if reports is not None:
            self._reports, self._reports_ms = reports, now_ms
            yield from self._read(reports, now_ms)
        while self._pending and now_ms - (oldest := next(iter(self._pending.values()))).ordered_ms > ORDER_MS:
            self._cancelled = {key: ms for key, ms in self._cancelled.items() if now_ms - ms < CANCELLED_KEPT_MS}
            self._cancelled[oldest.order.match] = now_ms
            yield self._end(oldest, Ending(oldest.order.match, None), now_ms)

    def live(self) -> Live:
        """Listed matches, best first: people before bots, then the most watched, then the highest rated."""
        shown = [(b, b.running) for b in self.by_match.values() if b.running and b.running.started and b.order.listed]
        shown.sort(key=lambda pair: (all(p.bot for p in pair[0].order.players), -pair[1].spectators, -pair[0].merit))
        return Live(tuple(_live_match(running) for _, running in shown))

    def _read(self, reports: Sequence[NodeReport], now_ms: int) -> Iterator[Change]:
        for report in reports:
            for ending in report.ended:
                if placement := self.by_match.get(ending.match):
                    yield self._end(placement, ending, now_ms)
        shown = set()
        for report in reports:
            for running in report.running:
                match_id = running.order.match
                shown.add(match_id)
                placement = self.by_match.get(match_id)
                if placement is None:
                    if match_id in self._cancelled:
                        continue
                    placement = self._add(Placement(running.order, report.node, now_ms, None))
                before, placement.running, placement.missing_ms = placement.running, running, None
                if before is None or before.left != running.left:
                    yield self._seat_players(placement, running, report)
        for placement in [self.by_match[match_id] for match_id in self.by_match.keys() - shown - self._pending.keys()]:
            if placement.missing_ms is None:
                placement.missing_ms = now_ms
            elif now_ms - placement.missing_ms >= MISSING_MS:
                players = self._remove(placement)
                if placement.requester:
                    placement.requester.called_off(set(players), now_ms)
                yield Change(players, lost=True)

    def _seat_players(self, placement: Placement, running: Running, report: NodeReport) -> Change:
        self._pending.pop(placement.order.match, None)
        placement.address = report.address
        players = placement.order.players
        # Someone who has left a match that goes on without them is free to start another.
        if len(players) - len(running.left) >= 2:
            self._release(placement, [players[seat].id for seat in running.left])
        return Change([player.id for player in players])

    def _add(self, placement: Placement) -> Placement:
        self.by_match[placement.order.match] = placement
        for player in placement.order.players:
            self.by_player.setdefault(player.id, placement)
        return placement

    def _end(self, placement: Placement, ending: Ending, now_ms: int) -> Change:
        players = self._remove(placement)
        if placement.requester and not ending.result:
            placement.requester.called_off({players[seat] for seat in ending.absent}, now_ms)
        elif placement.requester and ending.result:
            placement.requester.finished(ending.result, now_ms)
        return Change(players, ending.result)

    def _remove(self, placement: Placement) -> list[str]:
        del self.by_match[placement.order.match]
        self._pending.pop(placement.order.match, None)
        players = [player.id for player in placement.order.players]
        self._release(placement, players)
        return players

    def _release(self, placement: Placement, players: list[str]) -> None:
        for player_id in players:
            if self.by_player.get(player_id) is placement:
                del self.by_player[player_id]

    def _next_seed(self) -> int:
        self._seeds += 1
        if self._settings.seed is None:
            return int.from_bytes(self._random_bytes(4), "big") >> 1
        return draw(self._settings.seed, 0, self._seeds) >> 33


def _live_match(running: Running) -> LiveMatch:
    order = running.order
    players = tuple(LivePlayer(p.id, p.name, score) for p, score in zip(order.players, running.scores, strict=True))
    return LiveMatch(order.match, order.game, players, running.spectators)
