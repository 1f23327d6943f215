"""All the matches of one process: taking orders, seating connections, ticking and reporting."""

from collections import defaultdict
from collections.abc import Callable
from hmac import compare_digest

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Result
from deadheat_protocol.timing import GREETING_MS
from deadheat_protocol.wire.messages import MAX_SERVER_BYTES, Claim, Ended, FromClient, Leave, Ping, Play, Pong
from deadheat_server.cluster.mailboxes import Mailboxes
from deadheat_server.cluster.messages import Abort, Ending, Instruction, NodeState, Order, Resend, Unlist
from deadheat_server.config.settings import Settings
from deadheat_server.core.counters import Counters
from deadheat_server.core.effects import Close, ConnectionId, Effect, Fault, Keep, RefusedError, Send, dismiss
from deadheat_server.core.node.match import Match
from deadheat_server.core.node.reachability import Reachability
from deadheat_server.core.node.reporter import Reporter
from deadheat_server.core.node.seat import MatchSeat
from deadheat_server.core.stalls import Stalls
from deadheat_server.records import Record, Taken, as_shown, result_shown

ENDING_KEPT_MS = 30_000
"""How long a player whose link dropped at the end can still come back for the result."""
HURRIED_MS = 2500
"""The shorter wait for the second seat of a `hurried` order. It is enough to connect, with TLS, at a 400 ms round trip.
"""
LATE_SEAT_MS = 10_000
"""The longer wait for one of an order's `late_seats`. Safari has opened sockets up to 6 s late."""
GRID_MS = 100
"""Matches fall due together, at multiples of this, because a batch is cheaper than the same work spread out."""
MOVES_CLOSED_A_TICK = 5000
"""How many moves are turned into records in one tick. Long matches that end together take turns."""
LARGEST_SENT_REPLAY = MAX_SERVER_BYTES // 2

_REPLACED = "replaced", sentence("You are now playing in another window.")
_NO_SUCH_MATCH = "no_such_match", sentence("That match is over, or the server has restarted.")
_CALLED_OFF = sentence("The server called the match off. It does not count.")
_NOT_KEPT = sentence("The server could not save the result of the match. Its operator has been told why.")


class _Past(Struct):
    at_ms: int
    tokens: tuple[bytes, ...]
    farewell: Ended | str
    """The last message of a finished match: its result, or why there is none."""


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
        self.lobby_url: str | None = None
        self.draining = False
        self.can_keep_results = True
        self.reachability = Reachability()
        self.matches: dict[str, Match] = {}
        self._taken: Taken = {}
        self._settings, self._catalog, self._mailboxes = settings, catalog, mailboxes
        self._stalls, self._counters, self._wall_ms = stalls, counters, wall_ms
        self._snapshot_ms = 1000 // settings.snapshot_hz
        self._due: defaultdict[int, list[str]] = defaultdict(list)
        """By time, the matches that need a tick then."""
        self._joined: dict[ConnectionId, tuple[Match, MatchSeat | None]] = {}
        self._keeping: dict[str, Record] = {}
        self._past: dict[str, _Past] = {}
        self._moves_closed = 0
        self._versions = {game: rules.version for game, rules in catalog.items()}
        self._reporter = Reporter(node_id, mailboxes, settings.max_matches, stalls.tick_ms)

    @property
    def room_for(self) -> int:
        """How many more matches this node takes now."""
        return 0 if self.why_closed else self._settings.max_matches - len(self.matches)

    @property
    def why_closed(self) -> str | None:
        """Why this node takes no match now, or None if it does."""
        if self.draining:
            return "it is stopping"
        if not self.can_keep_results:
            return "it could not save their results"
        if self._stalls.overloaded:
            return "it is overloaded; give it more CPU, add a node, or lower --max-matches"
        if len(self.matches) >= self._settings.max_matches:
            return "it is full; add a node, or raise --max-matches"
        return None

    def knows(self, match_id: str) -> bool:
        return match_id in self.matches or match_id in self._past

    def claim(self, connection: ConnectionId, claim: Claim, now_ms: int) -> list[Effect]:
        if past := self._past.get(claim.match):
            _seat_of(claim.token, past.tokens)
            return _farewell([connection], past.farewell)
        match = self._find(claim.match)
        seat = match.seats[_seat_of(claim.token, match.order.tokens)]
        effects: list[Effect] = []
        if seat.connection is not None:
            # Ignore a claim from an older connection, which may arrive late from a link that its client has given up
            # on.
            if connection < seat.connection:
                raise RefusedError(*_REPLACED, closing=True)
            del self._joined[seat.connection]
            effects += dismiss([seat.connection], *_REPLACED)
        self._joined[connection] = match, seat
        self.reachability.arrived(self._stalls.awake_ms(now_ms))
        effects += match.join(connection, seat, now_ms)
        if match.origin_ms is None and all(seat.claimed for seat in match.seats):
            effects += self._start(match, now_ms)
        return effects

    def watch(self, connection: ConnectionId, match_id: str, now_ms: int) -> list[Effect]:
        past = self._past.get(match_id)
        # Watching someone's try at a daily challenge would be practice for it.
        if len(past.tokens if past else self._find(match_id).seats) == 1:
            raise RefusedError(*_NO_SUCH_MATCH, closing=True)
        if past:
            farewell = past.farewell
            return _farewell([connection], replace(farewell, replay=b"") if isinstance(farewell, Ended) else farewell)
        match = self.matches[match_id]
        self._joined[connection] = match, None
        return match.join(connection, None, now_ms)

    def receive(self, connection: ConnectionId, message: FromClient, now_ms: int, *, over_rate: bool) -> list[Effect]:
        if (joined := self._joined.get(connection)) is None:
            return []
        match, seat = joined
        if type(message) is Pong:
            return match.pong(seat, message, now_ms) if seat else []
        if seat and type(message) is Play:
            return match.play(seat, message, now_ms, over_rate=over_rate)
        if seat and type(message) is Leave:
            return self._stop(match, seat, now_ms)
        raise RefusedError("unexpected", sentence("That message is not for this connection."), closing=True)

    def closed(self, connection: ConnectionId, now_ms: int) -> None:
        if joined := self._joined.pop(connection, None):
            joined[0].part(connection, joined[1], now_ms)

    def tick(self, now_ms: int) -> list[Effect]:
        """Run the node's steps. A fault in one loses nothing that the others have done, such as a result that is to be
        saved.
        """
        effects: list[Effect] = []
        for step in (self._note_stall, self._take_instructions, self._attend_due, self._report):
            try:
                step(effects, now_ms)
            except Exception as error:
                effects.append(Fault("the node's tick", error))
        return effects

    def hide_names(self, taken: Taken) -> None:
        """Keep reset and deleted names from whoever joins a running match, and out of the result that is sent."""
        self._taken = taken
        for match in self.matches.values():
            match.order = replace(match.order, players=tuple(as_shown(each, taken) for each in match.order.players))

    def kept(self, match_id: str, result: Result | None, now_ms: int) -> list[Effect]:
        """Send a result to its players, now that it is saved. None says that it could not be saved."""
        record = self._keeping.pop(match_id)
        if (match := self.matches.get(match_id)) is None:
            return []
        if result is None:
            return self._call_off(match, now_ms, _NOT_KEPT)
        result = result_shown(result, self._taken)
        ended = Ended(result, record.story.forms, record.replay if len(record.replay) <= LARGEST_SENT_REPLAY else b"")
        self._retire(match, Ending(match_id, result), ended, now_ms)
        players = [seat.connection for seat in match.seats if seat.connection is not None]
        return _farewell(players, ended) + _farewell([*match.spectators], replace(ended, replay=b""))

    def drain(self) -> None:
        self.draining = True
        self._reporter.hurry()

    def abort_all(self, now_ms: int) -> list[Effect]:
        return [effect for match in [*self.matches.values()] for effect in self._abort(match, now_ms)]

    def publish(self, now_ms: int) -> None:
        reachability = self.reachability
        resting = reachability.resting(self._stalls.awake_ms(now_ms))
        state = NodeState(self.address, self._versions, len(self.matches), self.room_for, reachability.state, resting)
        self._reporter.publish(state, self.matches, now_ms)

    def _find(self, match_id: str) -> Match:
        if match_id not in self.matches:
            raise RefusedError(*_NO_SUCH_MATCH, closing=True)
        return self.matches[match_id]

    def _note_stall(self, effects: list[Effect], now_ms: int) -> None:
        if self._stalls.unrates_matches:
            for match in self.matches.values():
                effects += match.suffer_stall(now_ms)

    def _take_instructions(self, effects: list[Effect], now_ms: int) -> None:
        for instruction in self._mailboxes.take_instructions():
            effects += self._obey(instruction, now_ms)

    def _attend_due(self, effects: list[Effect], now_ms: int) -> None:
        self._moves_closed = 0
        while self._due and (due_ms := min(self._due)) <= now_ms:
            for match_id in self._due.pop(due_ms):
                if (match := self.matches.get(match_id)) is None or match.due_ms != due_ms:
                    continue
                try:
                    effects += self._attend(match, due_ms, now_ms)
                except Exception as error:
                    effects.append(Fault(f"match {match_id}", error))
                    # A result that is being saved will count, so its players must not be told that the match was called
                    # off.
                    if match_id not in self._keeping:
                        effects += self._call_off(match, now_ms)

    def _report(self, effects: list[Effect], now_ms: int) -> None:
        if now_ms >= self._reporter.due_ms:
            while self._past and now_ms - self._past[oldest := next(iter(self._past))].at_ms >= ENDING_KEPT_MS:
                del self._past[oldest]
            self.publish(now_ms)

    def _obey(self, instruction: Instruction, now_ms: int) -> list[Effect]:
        match instruction:
            case Order() if not self.knows(instruction.match):
                return self._take(instruction, now_ms)
            case Resend():
                self._reporter.resend(instruction)
            case Unlist(match_id) if match_id in self.matches:
                self.matches[match_id].unlist()
            case Abort(match_id) if match_id in self.matches:
                return self._abort(self.matches[match_id], now_ms)
        return []

    def _take(self, order: Order, now_ms: int) -> list[Effect]:
        self.lobby_url = order.lobby_url
        refusal = self.why_closed
        if order.setup.version > self._versions.get(order.game, 0):
            refusal = f"it lacks version {order.setup.version} of the rules of {order.game}"
        if refusal:
            self._reporter.ended(Ending(order.match, None, refusal=refusal))
            return []
        try:
            self.matches[order.match] = Match(order, self._catalog[order.game], self._stalls, self._counters, now_ms)
        except Exception as error:
            self._reporter.ended(Ending(order.match, None))
            return [Fault(f"match {order.match}", error)]
        self._schedule(self.matches[order.match], _on_grid(now_ms + 1))
        self._reporter.hurry()
        return []

    def _schedule(self, match: Match, due_ms: int) -> None:
        """Set a match's next tick, in place of any that was set before."""
        match.due_ms = due_ms
        self._due[due_ms].append(match.order.match)

    def _stop(self, match: Match, seat: MatchSeat | None, now_ms: int) -> list[Effect]:
        """A stop may bring the end nearer than the next tick, so the match is ticked soon."""
        if effects := match.stop(seat, now_ms):
            self._schedule(match, _on_grid(now_ms + 1))
        return effects

    def _attend(self, match: Match, due_ms: int, now_ms: int) -> list[Effect]:
        match_id = match.order.match
        next_ms = match.next_tick_ms(due_ms, self._snapshot_ms)
        self._schedule(match, next_ms if next_ms > now_ms else _on_grid(now_ms + 1))
        if match.origin_ms is None:
            return self._wait_for_players(match, now_ms)
        effects = match.tick(now_ms)
        if match.outcome and match_id not in self._keeping and self._moves_closed < MOVES_CLOSED_A_TICK:
            self._moves_closed += match.recorder.size
            record = match.recorder.close(match.order, match.timeline, match.outcome, match.seats, self._wall_ms())
            self._keeping[match_id] = record
            effects.append(Keep(record))
        return effects

    def _wait_for_players(self, match: Match, now_ms: int) -> list[Effect]:
        absent = tuple(seat.index for seat in match.seats if not seat.claimed)
        awake_ms = self._stalls.awake_ms(now_ms)
        usual_ms = LATE_SEAT_MS if any(seat in match.order.late_seats for seat in absent) else GREETING_MS
        patience_ms = HURRIED_MS if match.order.hurried and match.audience else usual_ms
        if absent and awake_ms - match.ordered_ms < patience_ms:
            return [Send(match.audience, Ping(_NOT_A_TIME))]
        if absent and self.address and self.reachability.takes_blame(match.order, match.ordered_ms, awake_ms):
            return self._call_off(match, now_ms)
        if not absent or len(match.seats) - len(absent) >= 2:
            return self._start(match, now_ms)
        return self._call_off(
            match, now_ms, sentence("The match was called off, because a player did not arrive."), absent
        )

    def _start(self, match: Match, now_ms: int) -> list[Effect]:
        self._reporter.hurry()
        return match.start(now_ms)

    def _abort(self, match: Match, now_ms: int) -> list[Effect]:
        return self._call_off(match, now_ms) if match.origin_ms is None else self._stop(match, None, now_ms)

    def _call_off(
        self, match: Match, now_ms: int, why: str = _CALLED_OFF, absent: tuple[int, ...] = ()
    ) -> list[Effect]:
        """End a match without a result."""
        self._retire(match, Ending(match.order.match, None, absent), why, now_ms)
        return _farewell(match.audience, why)

    def _retire(self, match: Match, ending: Ending, farewell: Ended | str, now_ms: int) -> None:
        del self.matches[ending.match]
        for connection in match.audience:
            del self._joined[connection]
        self._past[ending.match] = _Past(now_ms, match.order.tokens, farewell)
        self._counters.endings[ending.result.end if ending.result else "called_off"] += 1
        self._reporter.ended(ending)


_NOT_A_TIME = -(2**31)
"""The time in a ping that is sent before the countdown. Such a ping only keeps the connection alive, and is not timed.
"""


def _on_grid(ms: int) -> int:
    return ms + -ms % GRID_MS


def _seat_of(token: bytes, tokens: tuple[bytes, ...]) -> int:
    for index, known in enumerate(tokens):
        if compare_digest(token, known):
            return index
    raise RefusedError("bad_token", sentence("That is not a seat of this match."), closing=True)


def _farewell(connections: list[ConnectionId], farewell: Ended | str) -> list[Effect]:
    if isinstance(farewell, str):
        return dismiss(connections, "called_off", farewell)
    return [Send(connections, farewell), *map(Close, connections)]
