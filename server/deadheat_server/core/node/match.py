"""The authority of one match, from its countdown to its outcome."""

from typing import Any

from msgspec.structs import astuple, replace

from deadheat_protocol.formats import codec
from deadheat_protocol.match.pointers import SAMPLE_MS, extend_track
from deadheat_protocol.match.story import LoggedMove
from deadheat_protocol.match.timeline import Outcome, Stop, Timeline
from deadheat_protocol.rules import AnyRules, Move, action_type_of
from deadheat_protocol.timing import COUNTDOWN_MS, NEVER, REWIND_MS, SETTLE_MS
from deadheat_protocol.wire.messages import Begin, Moved, Play, Pointer, Pong, Presence, Stopped, Void, VoidReason
from deadheat_server.cluster.messages import Order, Running
from deadheat_server.core.counters import Counters
from deadheat_server.core.effects import ConnectionId, Effect, Send
from deadheat_server.core.node.ghost_seat import GhostSeat
from deadheat_server.core.node.house_bots import HouseBots
from deadheat_server.core.node.recorder import Recorder
from deadheat_server.core.node.seat import MatchSeat
from deadheat_server.core.node.snapshots import PING_MS, Snapshots
from deadheat_server.core.stalls import TICK_MS, Stalls

COMMON_DROP_MS = 2000
"""If every player's connection drops within this time, the server's network is taken to be at fault."""
CLOSE_WATCH_MS = 250
"""The longest pause between the ticks of a match whose end cannot be foreseen, or in which a bot or a ghost sits. The
node plays its own seats at ticks, and a simple bot knows only what the snapshots say.
"""
STEADY_PAUSE_MS = 800
"""The pause between a match's ticks while every link is steady and nobody watches. Added to the longest network stall
that voids no move, it is still too short a silence for a client to dial again.
"""


class Match:
    """One running match. Its methods take the server's clock; stamps and messages are in match time, 0 at the start."""

    def __init__(self, order: Order, rules: AnyRules, stalls: Stalls, counters: Counters, now_ms: int) -> None:
        self.order = order
        self.ordered_ms = stalls.awake_ms(now_ms)
        self.timeline: Timeline[Any, Any] = Timeline(rules, order.setup, keep_ms=SETTLE_MS - REWIND_MS)
        self.recorder = Recorder(order)
        self.seats = [MatchSeat(index, self.ordered_ms) for index in range(order.setup.seats)]
        self._house: HouseBots | GhostSeat | None = None
        if order.ghost:
            self._house = GhostSeat(order.ghost, self.seats[order.ghost.seat], self.timeline, self.recorder)
        elif any(order.house):
            self._house = HouseBots(order.house, self.seats, self.timeline, self.recorder)
        self.snapshots = Snapshots()
        self.spectators: set[ConnectionId] = set()
        self.audience: list[ConnectionId] = []
        """Every connection to the match. Players come first, so that they never wait for spectators."""
        self.origin_ms: int | None = None
        """The server's time at match time 0, once the countdown has begun."""
        self.due_ms = now_ms
        """When the node next ticks this match."""
        self.outcome: Outcome | None = None
        self._stalls = stalls
        self._counters = counters
        self._presence: Presence | None = None
        self._someone_away = False
        self._left: tuple[int, ...] = ()
        self._has_only_people = not (self._house or any(player.bot for player in order.players))
        self._ends_ms: int | None = None
        self.running = self._summary()
        """The match's progress for the node's report. It is worked out here, where a fault in the rules ends only this
        match.
        """

    def start(self, now_ms: int) -> list[Effect]:
        """Begin the countdown, and name the players to each other."""
        self.origin_ms, awake_ms = now_ms + COUNTDOWN_MS, self._stalls.awake_ms(now_ms)
        effects: list[Effect] = [
            Send((seat.connection,), self._begin(seat, now_ms, held_ms=max(0, awake_ms - seat.heard_ms)))
            for seat in self.seats
            if seat.connection is not None
        ]
        for seat in self.seats:
            seat.heard_ms = awake_ms
        self.running = self._summary()
        return [*effects, Send(tuple(self.spectators), self._begin(None, now_ms))]

    def unlist(self) -> None:
        self.order = replace(self.order, listed=False)

    def join(self, connection: ConnectionId, seat: MatchSeat | None, now_ms: int) -> list[Effect]:
        """Connect a player, in place of any earlier connection to the seat, or a spectator."""
        if seat is None:
            self.spectators.add(connection)
            self.audience = [*self.audience, connection]
        else:
            self.audience = [connection, *(other for other in self.audience if other != seat.connection)]
            seat.connection, seat.heard_ms = connection, self._stalls.awake_ms(now_ms)
        if self.origin_ms is None:
            return []
        effects: list[Effect] = [Send((connection,), self._begin(seat, now_ms))]
        if self._presence:
            effects.append(Send((connection,), self._presence))
        return effects

    def part(self, connection: ConnectionId, seat: MatchSeat | None, now_ms: int) -> None:
        self.audience = self.audience.copy()
        self.audience.remove(connection)
        if seat is None:
            self.spectators.remove(connection)
            return
        awake_ms = self._stalls.awake_ms(now_ms)
        if seat.forfeits_in_ms(awake_ms) is None:
            seat.heard_ms = awake_ms
        seat.connection = None

    def play(self, seat: MatchSeat, play: Play, now_ms: int, *, over_rate: bool) -> list[Effect]:
        """Judge a player's move, and answer it: it is either accepted and relayed to everyone, or void."""
        timeline = self.timeline
        action = codec.convert(play.action, action_type_of(timeline.rules, timeline.setup.version))
        if self.origin_ms is None or self.outcome or seat.left or play.number <= seat.last_number:
            return []
        seat.last_number, seat.heard_ms = play.number, self._stalls.awake_ms(now_ms)
        stamp, arrival_ms = play.stamp, now_ms - self.origin_ms
        reason: VoidReason | None
        if over_rate:
            reason = "rate"
        elif stamp <= timeline.sealed.at_ms:
            reason = "late"
        else:
            reason = seat.lateness.judge(stamp, arrival_ms, self._stalls.held_up_ms(now_ms))
        logged = LoggedMove(stamp, seat.index, play.number, action, arrival_ms - stamp, seat.lateness.rtt_ms)
        self.recorder.add(logged, void=reason is not None)
        if reason:
            self._counters.voids[reason] += 1
            return [] if seat.connection is None else [Send((seat.connection,), Void(play.number, reason))]
        self._counters.moves += 1
        timeline.add(Move(stamp, seat.index, play.number, action))
        return [Send(self.audience, Moved(stamp, seat.index, play.number, action), unhurried=seat.connection)]

    def pong(self, seat: MatchSeat, pong: Pong, now_ms: int) -> list[Effect]:
        """Measure a round trip from a pong, and take the pointer samples that the pong carries."""
        if self.origin_ms is None:
            return []
        seat.heard_ms = self._stalls.awake_ms(now_ms)
        ms = now_ms - self.origin_ms
        if pong.ping > seat.last_ping and pong.ping in self.snapshots.recent_pings:
            seat.last_ping = pong.ping
            seat.trip = pong.ping, ms - pong.ping
            seat.lateness.measure(ms - pong.ping)
            self._counters.round_trips.add(ms - pong.ping)
        if not pong.samples or (pong.first_sample + len(pong.samples) // 2) * SAMPLE_MS > ms + SETTLE_MS:
            return []
        known = len(seat.track)
        extend_track(seat.track, pong.first_sample, pong.samples)
        if not self.spectators or len(seat.track) == known:
            return []
        return [Send(tuple(self.spectators), Pointer(seat.index, pong.first_sample, pong.samples))]

    def stop(self, seat: MatchSeat | None, now_ms: int) -> list[Effect]:
        """Forfeit a seat or, with none, abort the match."""
        if self.origin_ms is None or self.outcome or self.timeline.cut_ms != NEVER or (seat and seat.left):
            return []
        # An aborted match has no places, so the server need not wait for moves that are still on their way.
        next_ms = self.timeline.sealed.at_ms + 1
        stop = Stop(max(next_ms, now_ms - self.origin_ms), seat.index) if seat else Stop(next_ms, None)
        if seat:
            seat.left = True
            self._left += (seat.index,)
        self.timeline.stop(stop)
        self.running = self._summary()
        return [Send(self.audience, Stopped(stop))]

    def suffer_stall(self, now_ms: int) -> list[Effect]:
        """The server has just stalled for too long for the match to stay rated."""
        if self.origin_ms is not None and now_ms > self.origin_ms and not self.outcome:
            self.recorder.rated = False
        return self.stop(None, now_ms) if self._stalls.aborts_matches else []

    def tick(self, now_ms: int) -> list[Effect]:
        """Make the past final as far as moves can no longer change it, and send everyone a snapshot. Call it after
        `start`.
        """
        assert self.origin_ms is not None
        ms = now_ms - self.origin_ms
        ping = self.snapshots.ping_is_due(ms)
        effects = self._check_presence(now_ms, ms) if ping or self._someone_away else []
        if self._house and not self.outcome:
            effects += [Send(self.audience, moved) for moved in self._house.play(ms)]
            effects += [Send(tuple(self.spectators), pointer) for pointer in self._house.point(ms)]
        timeline = self.timeline
        before = sealed = timeline.sealed
        if not self.outcome:
            # The past is normally made final only after waiting for late moves. If the match is cut off in the very
            # next millisecond, as by an abort, none of those could count, so there is nothing to wait for.
            cut_ms = timeline.cut_ms
            seal_ms = cut_ms if cut_ms == before.at_ms + 1 else self._stalls.read_ms - self.origin_ms - REWIND_MS - 1
            if verdicts := timeline.seal(seal_ms):
                self.recorder.chronicle.add(verdicts)
                self.running = self._summary()
            sealed = timeline.sealed
            if sealed.state is not before.state or cut_ms != NEVER:
                self.outcome = timeline.outcome()
        effects.append(Send(self.audience, self.snapshots.take(sealed, self.seats, ms, ping=ping)))
        return effects

    def next_tick_ms(self, due_ms: int, usual_ms: int) -> int:
        """When to tick after the tick that was due at `due_ms`: after the usual pause, or once the end can be final."""
        if self.origin_ms is None or self.outcome or self._ends_ms is None or not self._has_only_people:
            usual_ms = min(usual_ms, CLOSE_WATCH_MS)
        # Pointer samples ride on the answers to pings. Spectators need them soon, and so does the replay at the end.
        elif usual_ms >= PING_MS and not self.spectators and due_ms - self.origin_ms < self._ends_ms - SETTLE_MS:
            usual_ms = STEADY_PAUSE_MS if self.snapshots.are_all_steady(self.seats) else usual_ms
        next_ms = due_ms + self.snapshots.pause_ms(usual_ms)
        if self.origin_ms is None or self.outcome:
            return next_ms
        return min(next_ms, self.origin_ms + min(self._ends_ms or NEVER, self.timeline.cut_ms) + REWIND_MS + TICK_MS)

    def _summary(self) -> Running:
        timeline = self.timeline
        standings = timeline.rules.standings(timeline.sealed.state)
        self._ends_ms, scores = standings.ends_ms, standings.scores
        return Running(self.order.match, self.origin_ms is not None, scores, len(self.spectators), self._left)

    def _check_presence(self, now_ms: int, ms: int) -> list[Effect]:
        effects: list[Effect] = []
        awake_ms = self._stalls.awake_ms(now_ms)
        waits = [seat.forfeits_in_ms(awake_ms) for seat in self.seats]
        told, all_here = self._presence, waits.count(None) == len(waits)
        as_told = told and told.spectators == len(self.spectators) and told.rated == self.recorder.rated
        if all_here and as_told and not self._someone_away:
            return []
        away = sorted((wait_ms, index) for index, wait_ms in enumerate(waits) if wait_ms is not None)
        self._someone_away = bool(away)
        if away and away[0][0] <= 0:
            (first_ms, first), (last_ms, _) = away[0], away[-1]
            all_gone = len(away) == sum(not (seat.left or seat.house) for seat in self.seats)
            # A lone player's drop does not count as the server's fault, or pulling the cable would undo a bad match.
            dropped_together = (
                all_gone and sum(not seat.house for seat in self.seats) > 1 and last_ms - first_ms <= COMMON_DROP_MS
            )
            effects += self.stop(None if dropped_together else self.seats[first], now_ms)
        forfeit_ms = tuple([None if wait_ms is None else ms + wait_ms for wait_ms in waits])
        presence = Presence(forfeit_ms, len(self.spectators), self.recorder.rated)
        if presence != self._presence:
            self._presence, self.running = presence, self._summary()
            effects.append(Send(self.audience, presence))
        return effects

    def _begin(self, seat: MatchSeat | None, now_ms: int, held_ms: int = 0) -> Begin:
        assert self.origin_ms is not None
        order, timeline, ms = self.order, self.timeline, now_ms - self.origin_ms
        sealed = timeline.sealed_before(ms - SETTLE_MS)
        self.snapshots.send_next_whole()
        return Begin(
            match=order.match,
            game=order.game,
            setup=order.setup,
            players=order.players,
            rated=self.recorder.rated,
            seat=seat.index if seat else None,
            last_number=seat.last_number if seat else 0,
            now_ms=ms,
            held_ms=held_ms,
            sealed_ms=sealed.at_ms,
            state=[*astuple(sealed.state)],
            moves=tuple(Moved(m.stamp, m.seat, m.number, m.action) for m in timeline.moves_after(sealed.at_ms)),
            stops=timeline.stops,
            markers=order.markers,
            ratings=order.ratings,
        )
