"""The authority of one match, from its countdown to its outcome."""

from typing import Any

from msgspec.structs import astuple

from deadheat_protocol import codec
from deadheat_protocol.messages import Begin, Moved, Play, Pointer, Pong, Presence, Snapshot, Stopped, Void, VoidReason
from deadheat_protocol.pointers import SAMPLE_MS, extend_track
from deadheat_protocol.rules import AnyRules, Move
from deadheat_protocol.story import LoggedMove
from deadheat_protocol.timeline import NEVER, Outcome, Stop, Timeline
from deadheat_protocol.timing import COUNTDOWN_MS, REWIND_MS, SETTLE_MS
from deadheat_server.effects import Effect, Peer, Send
from deadheat_server.measures import Measures
from deadheat_server.node.lag import TRIPS_KEPT
from deadheat_server.node.ledger import Ledger
from deadheat_server.node.seat import Seat
from deadheat_server.nodes import Order, Running
from deadheat_server.pulse import TICK_MS, Pulse

PING_MS = 500
QUICK_PING_MS = 100
COMMON_DROP_MS = 2000
"""Links that all drop within this time are taken to be the server's fault."""


class Match:
    """Its methods take the server's clock. Stamps and messages are in match time, which is 0 at the start."""

    def __init__(self, order: Order, rules: AnyRules, pulse: Pulse, measures: Measures, now_ms: int) -> None:
        self.order = order
        self.ordered_ms = now_ms
        self.timeline: Timeline[Any, Any] = Timeline(rules, order.setup, keep_ms=SETTLE_MS - REWIND_MS)
        self.ledger = Ledger(order)
        self.seats = [Seat(index, now_ms) for index in range(order.setup.seats)]
        self.spectators: set[Peer] = set()
        self.audience: list[Peer] = []
        """Every connection to the match. Players come first, so that they never wait for spectators."""
        self.origin_ms: int | None = None
        """The server's time at match time 0, once the countdown has begun."""
        self.outcome: Outcome | None = None
        self._pulse = pulse
        self._measures = measures
        self._pings = 0
        self._ping_ms = -NEVER
        self._sent_state: Any = None
        self._presence: Presence | None = None
        self._someone_away = False
        self._left: tuple[int, ...] = ()
        self.running = self._summary()
        """For the node's report. Made here, where a fault in the rules ends only this match."""

    def start(self, now_ms: int) -> list[Effect]:
        """Begin the countdown, and name the players to each other."""
        self.origin_ms = now_ms + COUNTDOWN_MS
        effects: list[Effect] = [
            Send((seat.peer,), self._begin(seat, now_ms, held_ms=now_ms - seat.heard_ms))
            for seat in self.seats
            if seat.peer is not None
        ]
        for seat in self.seats:
            seat.heard_ms = now_ms
        return [*effects, Send(tuple(self.spectators), self._begin(None, now_ms))]

    def join(self, peer: Peer, seat: Seat | None, now_ms: int) -> list[Effect]:
        """Connect a player, in place of any earlier connection to the seat, or a spectator."""
        if seat is None:
            self.spectators.add(peer)
            self.audience = [*self.audience, peer]
        else:
            self.audience = [peer, *(other for other in self.audience if other != seat.peer)]
            seat.peer, seat.heard_ms = peer, now_ms
        if self.origin_ms is None:
            return []
        effects: list[Effect] = [Send((peer,), self._begin(seat, now_ms))]
        if self._presence:
            effects.append(Send((peer,), self._presence))
        return effects

    def part(self, peer: Peer, seat: Seat | None, now_ms: int) -> None:
        self.audience = self.audience.copy()
        self.audience.remove(peer)
        if seat is None:
            self.spectators.remove(peer)
            return
        if seat.forfeit_due_ms(now_ms) is None:
            seat.heard_ms = now_ms
        seat.peer = None

    def play(self, seat: Seat, play: Play, now_ms: int, *, over_rate: bool) -> list[Effect]:
        """Answer a move: accepted and relayed, or void."""
        timeline = self.timeline
        action = codec.convert(play.action, timeline.rules.action_type)
        if self.origin_ms is None or self.outcome or seat.left or play.number <= seat.last_number:
            return []
        seat.last_number, seat.heard_ms = play.number, now_ms
        stamp, arrival_ms = play.stamp, now_ms - self.origin_ms
        reason: VoidReason | None
        if over_rate:
            reason = "rate"
        elif stamp <= timeline.sealed.at_ms:
            reason = "late"
        else:
            reason = seat.lag.judge(stamp, arrival_ms, self._pulse.stall_ms(now_ms))
        logged = LoggedMove(stamp, seat.index, play.number, action, arrival_ms - stamp, seat.lag.rtt_ms)
        self.ledger.add(logged, void=reason is not None)
        if reason:
            self._measures.voids[reason] += 1
            return [] if seat.peer is None else [Send((seat.peer,), Void(play.number, reason))]
        self._measures.moves += 1
        timeline.add(Move(stamp, seat.index, play.number, action))
        return [Send(self.audience, Moved(stamp, seat.index, play.number, action), unhurried=seat.peer)]

    def pong(self, seat: Seat, pong: Pong, now_ms: int) -> list[Effect]:
        """Measure a round trip, and take the pointer samples that ride on it."""
        if self.origin_ms is None:
            return []
        seat.heard_ms = now_ms
        ms = now_ms - self.origin_ms
        if seat.last_ping < pong.ping <= self._ping_ms and pong.ping >= -COUNTDOWN_MS:
            seat.last_ping = pong.ping
            seat.trip = pong.ping, ms - pong.ping
            seat.lag.measure(ms - pong.ping)
            self._measures.round_trips.add(ms - pong.ping)
        if not pong.samples or (pong.first_sample + len(pong.samples) // 2) * SAMPLE_MS > ms + SETTLE_MS:
            return []
        known = len(seat.track)
        extend_track(seat.track, pong.first_sample, pong.samples)
        if not self.spectators or len(seat.track) == known:
            return []
        return [Send(tuple(self.spectators), Pointer(seat.index, pong.first_sample, pong.samples))]

    def stop(self, seat: Seat | None, now_ms: int) -> list[Effect]:
        """Forfeit a seat or, with none, abort the match."""
        if self.origin_ms is None or self.outcome or self.timeline.cut_ms != NEVER or (seat and seat.left):
            return []
        # An abort has no places, so it waits for no more moves.
        next_ms = self.timeline.sealed.at_ms + 1
        stop = Stop(max(next_ms, now_ms - self.origin_ms), seat.index) if seat else Stop(next_ms, None)
        if seat:
            seat.left = True
            self._left += (seat.index,)
        self.timeline.stop(stop)
        self.running = self._summary()
        return [Send(self.audience, Stopped(stop))]

    def tick(self, now_ms: int) -> list[Effect]:
        """Seal what can no longer change and tell everyone. Call it once a snapshot, after `start`."""
        assert self.origin_ms is not None
        ms = now_ms - self.origin_ms
        ping = self._pings < TRIPS_KEPT or ms - self._ping_ms > PING_MS - 2 * TICK_MS
        effects = self._check_presence(now_ms, self.origin_ms) if ping or self._someone_away else []
        timeline = self.timeline
        # No move can come before a cut that directly follows sealed time.
        cut_is_next = timeline.cut_ms == timeline.sealed.at_ms + 1
        seal_ms = timeline.cut_ms if cut_is_next else self._pulse.read_ms - self.origin_ms - REWIND_MS - 1
        if not self.outcome:
            if verdicts := timeline.seal(seal_ms):
                self.ledger.chronicle.add(verdicts)
                self.running = self._summary()
            self.outcome = timeline.outcome()
        effects.append(Send(self.audience, self._snapshot(ms, ping=ping)))
        return effects

    def pause_ms(self, snapshot_ms: int) -> int:
        """Time until the next tick. The countdown gathers its first round trips quickly."""
        return min(snapshot_ms, QUICK_PING_MS) if self._pings < TRIPS_KEPT else snapshot_ms

    def _summary(self) -> Running:
        timeline = self.timeline
        scores = timeline.rules.standings(timeline.sealed.state).scores
        return Running(self.order, self.origin_ms is not None, scores, len(self.spectators), self._left)

    def _check_presence(self, now_ms: int, origin_ms: int) -> list[Effect]:
        effects: list[Effect] = []
        dues = [seat.forfeit_due_ms(now_ms) for seat in self.seats]
        self._someone_away = any(dues)
        if self._someone_away:
            away = sorted((due, index) for index, due in enumerate(dues) if due is not None)
            if away[0][0] <= now_ms:
                all_gone = len(away) == sum(not seat.left for seat in self.seats)
                common = all_gone and away[-1][0] - away[0][0] <= COMMON_DROP_MS
                effects += self.stop(None if common else self.seats[away[0][1]], now_ms)
            dues = [due and due - origin_ms for due in dues]
        presence = Presence(tuple(dues), len(self.spectators), self.ledger.rated)
        if presence != self._presence:
            self._presence, self.running = presence, self._summary()
            effects.append(Send(self.audience, presence))
        return effects

    def _snapshot(self, ms: int, *, ping: bool) -> Snapshot:
        sealed, sent = self.timeline.sealed, self._sent_state
        self._sent_state = state = sealed.state
        changed: list[Any]
        if state is sent:
            changed = [None] * len(state.__struct_fields__)
        elif sent is None:
            changed = [*astuple(state)]
        else:
            changed = [None if new == old else new for new, old in zip(astuple(state), astuple(sent), strict=True)]
        if ping:
            self._pings += 1
            self._ping_ms = ms
        trips = []
        for seat in self.seats:
            trips.append(seat.trip)
            seat.trip = None
        return Snapshot(ms, sealed.at_ms, changed, ping, tuple(trips))

    def _begin(self, seat: Seat | None, now_ms: int, held_ms: int = 0) -> Begin:
        assert self.origin_ms is not None
        order, timeline, ms = self.order, self.timeline, now_ms - self.origin_ms
        sealed = timeline.sealed_before(ms - SETTLE_MS)
        self._sent_state = None  # The newcomer has no earlier snapshot to fill in the next one from.
        return Begin(
            match=order.match,
            game=order.game,
            setup=order.setup,
            players=order.players,
            rated=self.ledger.rated,
            seat=seat.index if seat else None,
            last_number=seat.last_number if seat else 0,
            now_ms=ms,
            held_ms=held_ms,
            sealed_ms=sealed.at_ms,
            state=[*astuple(sealed.state)],
            moves=tuple(Moved(m.stamp, m.seat, m.number, m.action) for m in timeline.moves_after(sealed.at_ms)),
            stops=timeline.stops,
        )
