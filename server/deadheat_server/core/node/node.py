"""All the matches of one process: taking orders, seating connections, ticking and reporting."""

from collections.abc import Callable
from heapq import heappop, heappush
from hmac import compare_digest

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.messages import MAX_SERVER_BYTES, Claim, Ended, FromClient, Leave, Ping, Play, Pong
from deadheat_protocol.results import Result
from deadheat_protocol.timing import GREETING_MS
from deadheat_server.cluster.mailboxes import Mailboxes
from deadheat_server.cluster.messages import ENDING_REPORTED_MS, REPORT_EVERY_MS, Ending, NodeReport, Order
from deadheat_server.config.settings import Settings
from deadheat_server.core.counters import Counters
from deadheat_server.core.effects import Close, ConnectionId, Effect, Fault, Keep, RefusedError, Send, dismiss
from deadheat_server.core.node.match import Match
from deadheat_server.core.node.seat import MatchSeat
from deadheat_server.core.records import Record
from deadheat_server.core.stalls import Stalls

ENDING_KEPT_MS = 30_000
"""How long a player whose link dropped at the end can still come back for the result."""
REPORT_GAP_MS = 50
GRID_MS = 50
"""Matches fall due together, at multiples of this, because a batch is cheaper than the same work spread out."""
MOVES_CLOSED_A_TICK = 5000
"""Making a record takes time for each move, so long matches that end together take turns."""
LARGEST_SENT_REPLAY = MAX_SERVER_BYTES // 2

_REPLACED = "replaced", "You are now playing in another window."


class _Past(Struct):
    at_ms: int
    tokens: tuple[bytes, ...]
    ending: Ending
    message: Ended | None


class Node:
    def __init__(
        self,
        node_id: str,
        settings: Settings,
        catalog: Catalog,
        mailboxes: Mailboxes,
        stalls: Stalls,
        counters: Counters,
        wall_ms: Callable[[], int],
    ) -> None:
        self.id = node_id
        self.address: str | None = None
        self.draining = False
        self.matches: dict[str, Match] = {}
        self._settings, self._catalog, self._mailboxes = settings, catalog, mailboxes
        self._stalls, self._counters, self._wall_ms = stalls, counters, wall_ms
        self._snapshot_ms = 1000 // settings.snapshot_hz
        self._due: list[tuple[int, str]] = []
        self._joined: dict[ConnectionId, tuple[Match, MatchSeat | None]] = {}
        self._keeping: dict[str, Record] = {}
        self._past: dict[str, _Past] = {}
        self._moves_closed = 0
        self._reported_ms = self._report_due_ms = stalls.tick_ms

    @property
    def room_for(self) -> int:
        """How many more matches it takes now."""
        return 0 if self.draining or self._stalls.overloaded else self._settings.max_matches - len(self.matches)

    def knows(self, match_id: str) -> bool:
        return match_id in self.matches or match_id in self._past

    def claim(self, connection: ConnectionId, claim: Claim, now_ms: int) -> list[Effect]:
        if past := self._past.get(claim.match):
            _seat_of(claim.token, past.tokens)
            return _farewell([connection], past.message)
        match = self._find(claim.match)
        seat = match.seats[_seat_of(claim.token, match.order.tokens)]
        effects: list[Effect] = []
        if seat.connection is not None:
            # A claim can be held up on a link that its client has since given up on.
            if connection < seat.connection:
                raise RefusedError(*_REPLACED, closing=True)
            del self._joined[seat.connection]
            effects += dismiss([seat.connection], *_REPLACED)
        self._joined[connection] = match, seat
        effects += match.join(connection, seat, now_ms)
        if match.origin_ms is None and all(seat.connection is not None for seat in match.seats):
            effects += match.start(now_ms)
        return effects

    def watch(self, connection: ConnectionId, match_id: str, now_ms: int) -> list[Effect]:
        if past := self._past.get(match_id):
            return _farewell([connection], past.message and replace(past.message, replay=b""))
        match = self._find(match_id)
        self._joined[connection] = match, None
        return match.join(connection, None, now_ms)

    def receive(self, connection: ConnectionId, message: FromClient, now_ms: int, *, over_rate: bool) -> list[Effect]:
        if connection not in self._joined:
            return []
        match, seat = self._joined[connection]
        if type(message) is Pong:
            return match.pong(seat, message, now_ms) if seat else []
        if seat and type(message) is Play:
            return match.play(seat, message, now_ms, over_rate=over_rate)
        if seat and type(message) is Leave:
            return match.stop(seat, now_ms)
        raise RefusedError("unexpected", "That message is not for this connection.", closing=True)

    def closed(self, connection: ConnectionId, now_ms: int) -> None:
        if joined := self._joined.pop(connection, None):
            joined[0].part(connection, joined[1], now_ms)

    def tick(self, now_ms: int) -> list[Effect]:
        effects: list[Effect] = []
        if self._stalls.unrates_matches:
            for spoiled in self.matches.values():
                effects += spoiled.suffer_stall(now_ms)
        for order in self._mailboxes.take_orders():
            effects += self._take(order, now_ms)
        due, self._moves_closed = self._due, 0
        while due and due[0][0] <= now_ms:
            due_ms, match_id = heappop(due)
            if match := self.matches.get(match_id):
                try:
                    effects += self._attend(match, due_ms, now_ms)
                except Exception as error:
                    effects += [Fault(f"match {match_id}", error), *self._call_off(match, now_ms)]
        if now_ms >= self._report_due_ms:
            self.publish(now_ms)
        return effects

    def kept(self, match_id: str, result: Result | None, now_ms: int) -> list[Effect]:
        """Show a result, now that it cannot be lost. None says that it could not be kept."""
        record = self._keeping.pop(match_id)
        if (match := self.matches.get(match_id)) is None:
            return []
        if result is None:
            return self._call_off(match, now_ms)
        ended = Ended(result, record.story.forms, record.replay if len(record.replay) <= LARGEST_SENT_REPLAY else b"")
        self._retire(match, Ending(match_id, result), ended, now_ms)
        players = [seat.connection for seat in match.seats if seat.connection is not None]
        return _farewell(players, ended) + _farewell([*match.spectators], replace(ended, replay=b""))

    def drain(self) -> None:
        self.draining = True
        self._report_soon()

    def abort_all(self, now_ms: int) -> list[Effect]:
        return [
            effect
            for match in [*self.matches.values()]
            for effect in (self._call_off(match, now_ms) if match.origin_ms is None else match.stop(None, now_ms))
        ]

    def publish(self, now_ms: int) -> None:
        self._reported_ms, self._report_due_ms = now_ms, now_ms + REPORT_EVERY_MS
        self._past = {key: past for key, past in self._past.items() if now_ms - past.at_ms < ENDING_KEPT_MS}
        ended = tuple(past.ending for past in self._past.values() if now_ms - past.at_ms < ENDING_REPORTED_MS)
        running = tuple([match.running for match in self.matches.values()])
        self._mailboxes.publish(NodeReport(self.id, self.address, self.room_for, running, ended))

    def _find(self, match_id: str) -> Match:
        if match_id not in self.matches:
            raise RefusedError("no_such_match", "That match is over, or the server has restarted.", closing=True)
        return self.matches[match_id]

    def _take(self, order: Order, now_ms: int) -> list[Effect]:
        """An order that is not taken is cancelled by the lobby."""
        rules = self._catalog.get(order.game)
        if rules is None or order.setup.version > rules.version or self.room_for <= 0 or self.knows(order.match):
            return []
        try:
            self.matches[order.match] = Match(order, rules, self._stalls, self._counters, now_ms)
        except Exception as error:
            return [Fault(f"match {order.match}", error)]
        heappush(self._due, (_on_grid(now_ms + 1), order.match))
        self._report_soon()
        return []

    def _attend(self, match: Match, due_ms: int, now_ms: int) -> list[Effect]:
        match_id = match.order.match
        due_ms += match.snapshots.pause_ms(self._snapshot_ms)
        heappush(self._due, (due_ms if due_ms > now_ms else _on_grid(now_ms + 1), match_id))
        if match.origin_ms is None:
            if self._stalls.awake_ms(now_ms) - match.ordered_ms < GREETING_MS:
                return [Send(match.audience, Ping(_NOT_A_TIME))]
            claimed = sum(seat.connection is not None for seat in match.seats)
            return match.start(now_ms) if claimed >= 2 else self._call_off(match, now_ms)
        effects = match.tick(now_ms)
        if match.outcome and match_id not in self._keeping and self._moves_closed < MOVES_CLOSED_A_TICK:
            self._moves_closed += match.recorder.size
            record = match.recorder.close(match.timeline, match.outcome, match.seats, self._wall_ms())
            self._keeping[match_id] = record
            effects.append(Keep(record))
        return effects

    def _call_off(self, match: Match, now_ms: int) -> list[Effect]:
        """End a match without a result."""
        absent = tuple(seat.index for seat in match.seats if seat.connection is None and match.origin_ms is None)
        self._retire(match, Ending(match.order.match, None, absent), None, now_ms)
        if absent:
            return dismiss(match.audience, "called_off", "The match was called off, because a player did not arrive.")
        return _farewell(match.audience, None)

    def _retire(self, match: Match, ending: Ending, message: Ended | None, now_ms: int) -> None:
        del self.matches[ending.match]
        for connection in match.audience:
            del self._joined[connection]
        self._past[ending.match] = _Past(now_ms, match.order.tokens, ending, message)
        self._counters.endings[ending.result.end if ending.result else "called_off"] += 1
        self._report_soon()

    def _report_soon(self) -> None:
        self._report_due_ms = min(self._report_due_ms, self._reported_ms + REPORT_GAP_MS)


_NOT_A_TIME = -(2**31)
"""A ping from before the countdown only keeps the connection alive, however late its answer comes."""


def _on_grid(ms: int) -> int:
    return ms + -ms % GRID_MS


def _seat_of(token: bytes, tokens: tuple[bytes, ...]) -> int:
    for index, known in enumerate(tokens):
        if compare_digest(token, known):
            return index
    raise RefusedError("bad_token", "That is not a seat of this match.", closing=True)


def _farewell(connections: list[ConnectionId], ended: Ended | None) -> list[Effect]:
    if ended is None:
        return dismiss(connections, "called_off", "The server called the match off. It does not count.")
    return [Send(connections, ended), *map(Close, connections)]
