"""One match, as a player or a spectator, across any number of connections."""

from typing import Any, Literal

from deadheat_client.address import Address, parse_address
from deadheat_client.session.dialler import CommandQueue, Dialler
from deadheat_client.session.match_clock import MatchClock
from deadheat_client.session.prediction import Prediction
from deadheat_protocol.catalog import Catalog
from deadheat_protocol.errors import MalformedError
from deadheat_protocol.language import tr
from deadheat_protocol.match.pointers import NO_POINTER, SAMPLE_MS, extend_track, pack_sample
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.names import printable
from deadheat_protocol.rules import Move
from deadheat_protocol.timing import AWAY_MS, REWIND_MS, SILENCE_MS
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from deadheat_protocol.wire.messages import Begin, Ended, FromServer, Play, Pong, Presence, Snapshot

RETRY_MS = 700
JOIN_MS = 12_000
GIVE_UP_MS = 3 * AWAY_MS
SPECTATOR_PONG_MS = 1900
MOST_SAMPLES = 100
MOST_REDIRECTS = 3

Phase = Literal["joining", "live", "reconnecting", "ended", "lost"]


class MatchSession:
    def __init__(
        self,
        commands: CommandQueue,
        catalog: Catalog,
        address: Address,
        match_id: str,
        token: bytes | None,
        now_ms: float,
        node: str | None = None,
    ) -> None:
        """Join a match as a player or, with no seat token, as a spectator."""
        self.id = match_id
        self.dialler = Dialler(commands, address, silence_ms=SILENCE_MS, retry_ms=RETRY_MS)
        self.failure: str | None = None
        self.begin: Begin | None = None
        self.presence: Presence | None = None
        self.ended: Ended | None = None
        self.discounted = False
        """Set if the lobby says that the match does not count, although its result has been shown."""
        self.rtt_ms: list[int | None] = []
        self.tracks: list[bytearray] = []
        self.last_void: tuple[int, str] | None = None
        self.voids = 0
        self.desyncs = 0
        self.seat = None if token is None else messages.Seat(match_id, token, node)
        """What takes the player's seat again. A spectator has none."""
        self.recalled = False
        """Set if the match is only a result from before, such as the one that was on screen before a reload."""
        self._catalog, self._token = catalog, token
        self._clock = MatchClock()
        self._prediction: Prediction | None = None
        self._begun_line: int | None = None
        self._heard_ms = now_ms
        self._number = 0
        self._pings: dict[int, float] = {}
        """When each recent ping came, by the local clock."""
        self._ponged_ms = now_ms
        self._pointer = NO_POINTER
        self._samples_sent = 0
        self.leaving = False
        self._redirects = 0

    @property
    def phase(self) -> Phase:
        if self.ended or self.failure:
            return "ended" if self.ended else "lost"
        if self.begin is None:
            return "joining"
        return "live" if self.dialler.line is not None and self.dialler.line == self._begun_line else "reconnecting"

    @property
    def over(self) -> bool:
        return self.ended is not None or self.failure is not None

    @property
    def is_own(self) -> bool:
        """Whether the player has a seat in it, or had one."""
        return self.seat is not None or self.recalled

    @property
    def timeline(self) -> Timeline[Any, Any] | None:
        return self._prediction.timeline if self._prediction else None

    def time(self, now_ms: float) -> int:
        """The match time at a local time. The picture and the presses both use it, so a clock error costs the player
        nothing.
        """
        return self._clock.time(now_ms)

    def press(self, action: object, pressed_ms: float) -> None:
        """Make a move at the local time of a press, which may be some while ago."""
        self.play(action, self.time(pressed_ms))

    def play(self, action: object, stamp: int) -> None:
        """Make a move. It shows at once, and stands unless the server voids it."""
        begin, prediction = self.begin, self._prediction
        if begin is None or begin.seat is None or prediction is None or self.over or self.leaving or stamp <= 0:
            return
        self._number += 1
        prediction.predict(Move(stamp, begin.seat, self._number, action))
        if self.phase == "live":
            self.dialler.send(Play(self._number, stamp, action))

    def point(self, position: tuple[float, float] | None, now_ms: float) -> None:
        """Note where the pointer is, as shares of the play area."""
        self._sample_pointer(now_ms)
        self._pointer = pack_sample(position)

    def leave(self) -> None:
        """Forfeit. Before the players are named, it only gives up the seat, and a duel is called off."""
        if self.begin is None:
            self.fail(tr("You left before the match began."))
        elif self._token is not None and not self.leaving:
            self.leaving = True
            self.dialler.send(messages.Leave())

    def fail(self, why: str) -> None:
        if not self.over:
            self.failure = why
        self.dialler.hang_up()

    def poll(self, now_ms: float) -> None:
        if self.over:
            return
        if now_ms - self._heard_ms > (GIVE_UP_MS if self.begin else JOIN_MS):
            self.fail(tr("Could not reach the match at {address}.", address=self.dialler.address))
        else:
            self.dialler.poll(now_ms)

    def opened(self) -> None:
        if self._token is None:
            self.dialler.send(messages.Watch(PROTOCOL_VERSION, self.id))
        else:
            self.dialler.send(messages.Claim(PROTOCOL_VERSION, self.id, self._token))

    def receive(self, message: FromServer, now_ms: float) -> None:
        self._heard_ms = now_ms
        match message:
            case Begin():
                self._start(message, now_ms)
            case messages.Ping(ping):
                self.dialler.send(Pong(ping))
            case Ended():
                self._end(message)
            case messages.Redirect(node):
                self._redirect(node)
            # A timeout, or a refusal that leaves the connection open, is not fatal: we dial again or carry on.
            case messages.Error(code, _, closing) if closing and code != "timeout":
                self.fail(printable(message.words))
            case _ if self.begin and self._prediction and self.phase == "live":
                self._follow(message, self.begin, self._prediction, now_ms)

    def _follow(self, message: FromServer, begin: Begin, prediction: Prediction, now_ms: float) -> None:
        match message:
            case Snapshot():
                self._snapshot(message, begin, prediction, now_ms)
            case messages.Moved():
                prediction.accept(message)
            case messages.Void(number, reason):
                self._void(prediction, [number], reason, now_ms)
            case messages.Stopped(stop):
                prediction.timeline.stop(stop)
            case Presence() if len(message.forfeit_ms) == begin.setup.seats:
                self.presence = message
            case messages.Pointer(seat, first_sample, samples):
                extend_track(self.tracks[seat], first_sample, samples)

    def _start(self, begin: Begin, now_ms: float) -> None:
        rules, seats = self._catalog.get(begin.game), begin.setup.seats
        if rules is None or begin.setup.version > rules.version:
            return self.fail(tr("This match needs newer rules of {game}; update Dead Heat.", game=begin.game))
        if begin.match != self.id or len(begin.players) != seats or (begin.seat or 0) >= seats:
            raise MalformedError("a match whose seats do not add up")
        if self.begin is None:
            self.rtt_ms = [None] * seats
            self.tracks = [bytearray() for _ in range(seats)]
        elif (begin.game, begin.setup, begin.seat) != (self.begin.game, self.begin.setup, self.begin.seat):
            raise MalformedError("a different match under the same id")
        # A spectator's clock follows the messages' arrival times, so the picture never runs ahead of the moves
        # received.
        rtt_ms = 0 if begin.seat is None else max(0, now_ms - self.dialler.opened_ms - begin.held_ms)
        self._clock.sample(begin.now_ms, rtt_ms, now_ms)
        unanswered = self._prediction.pending.values() if self._prediction else ()
        self.begin, self._prediction, self._begun_line = begin, Prediction(rules, begin), self.dialler.line
        self._number = max(self._number, begin.last_number)
        self._pings.clear()
        for move in unanswered:
            if move.number <= begin.last_number:
                continue
            if move.stamp > begin.now_ms - REWIND_MS:
                self._prediction.predict(move)
                self.dialler.send(Play(move.number, move.stamp, move.action))
            else:
                self._count_void("late", now_ms)
        return self.dialler.send(messages.Leave()) if self.leaving else None

    def _snapshot(self, snapshot: Snapshot, begin: Begin, prediction: Prediction, now_ms: float) -> None:
        if begin.seat is None:
            self._clock.hear(snapshot.now_ms, now_ms)
            if now_ms - self._ponged_ms >= SPECTATOR_PONG_MS:
                self._ponged_ms = now_ms
                self.dialler.send(Pong(snapshot.now_ms))
        else:
            if snapshot.ping:
                self._pong(snapshot.now_ms, self.tracks[begin.seat], now_ms)
            trip = snapshot.trips[begin.seat]
            if trip and trip[0] in self._pings:
                self._clock.sample(*trip, self._pings[trip[0]], now_ms)
            self._clock.hear(snapshot.now_ms, now_ms)
        for seat, trip in enumerate(snapshot.trips):
            if trip:
                self.rtt_ms[seat] = trip[1]
        self._void(prediction, prediction.overdue(snapshot.sealed_ms), "late", now_ms)
        self.desyncs += not prediction.reconcile(snapshot)

    def _pong(self, ping: int, track: bytearray, now_ms: float) -> None:
        self._pings[ping] = now_ms
        if len(self._pings) > 32:
            del self._pings[next(iter(self._pings))]
        self._sample_pointer(now_ms)
        first = max(self._samples_sent, len(track) // 2 - MOST_SAMPLES)
        samples, self._samples_sent = bytes(track[2 * first :]), len(track) // 2
        self.dialler.send(Pong(ping, first, samples if any(samples) else b""))

    def _sample_pointer(self, now_ms: float) -> None:
        if self.begin and self.begin.seat is not None and not self.over:
            track = self.tracks[self.begin.seat]
            track += self._pointer * (self.time(now_ms) // SAMPLE_MS + 1 - len(track) // 2)

    def _void(self, prediction: Prediction, numbers: list[int], reason: str, now_ms: float) -> None:
        for number in numbers:
            if prediction.withdraw(number):
                self._count_void(reason, now_ms)

    def _count_void(self, reason: str, now_ms: float) -> None:
        self.voids += 1
        self.last_void = self.time(now_ms), reason

    def _redirect(self, node: str) -> None:
        self._redirects += 1
        if self._redirects > MOST_REDIRECTS:
            raise MalformedError("a match that is always somewhere else")
        self.dialler.move(node_address(node, self.dialler.address))

    def _end(self, ended: Ended) -> None:
        seats = len(ended.result.players)
        if ended.result.match != self.id or len(ended.forms) != seats or len(self.tracks) not in (0, seats):
            raise MalformedError("the result of another match")
        self.ended = ended
        self.dialler.hang_up()


def node_address(node: str | None, lobby: Address) -> Address:
    """The address of the node that runs a match. If the lobby was reached over TLS, the node must be too, for the seat
    token's sake.
    """
    address = lobby if node is None else parse_address(node)
    if lobby.secure and not address.secure:
        raise MalformedError("a match node without TLS")
    return address
