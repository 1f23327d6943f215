"""What feeds the match screen: a game on this computer, a match on a server, or a replay."""

import secrets
from abc import ABC, abstractmethod

from msgspec.structs import replace

from deadheat_client.presentation.match.frame import Conditions, Frame, frame_at
from deadheat_client.presentation.match.local_result import ended_here
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.platform import Online
from deadheat_client.presentation.views.view import EFFECT_MS, Share
from deadheat_client.session import MatchSession
from deadheat_protocol import SETTLE_MS, Move, Setup, Verdict
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.match.results import Player
from deadheat_protocol.match.story import LoggedMove
from deadheat_protocol.match.timeline import Stop, Timeline
from deadheat_protocol.rules import AnyRules
from deadheat_protocol.timing import REWIND_MS
from deadheat_protocol.wire.messages import Ended

VOID_WARNING_MS = 4000
_SOLO_SEAL_MS = 250


class Source(ABC):
    """Every `now` is a local time in milliseconds."""

    trusted = True
    """Whether every state was worked out here, by the rules."""

    @abstractmethod
    def frame(self, now: float) -> Frame | None:
        """The frame to draw now, or None until there is something to show."""


class PlayedSource(Source):
    """A match in which the player has a seat."""

    def __init__(self) -> None:
        self._remembered: dict[str, Verdict] = {}

    @abstractmethod
    def time(self, now: float) -> int: ...

    @abstractmethod
    def press(self, action: object, now: float) -> None: ...

    def point(self, share: Share | None, now: float) -> None:
        """Note where the pointer is. Only a match with spectators uses that."""

    def _remembering(self, frame: Frame) -> Frame:
        """The frame, with the old verdicts that its view still shows and that the timeline no longer has."""
        if not (kinds := frame.view.remembered_kinds):
            return frame
        self._remembered |= {verdict.id: verdict for verdict in frame.step.verdicts if verdict.kind in kinds}
        return replace(frame, remembered=[*self._remembered.values()])


class SoloSource(PlayedSource):
    """One player and no server. Its clock stands before time 0 until it is started."""

    def __init__(self, rules: AnyRules, player: Player, seed: int | None = None, limit_ms: int = 0) -> None:
        super().__init__()
        options = traits_of(rules.id).options(rules.version, touch=player.input == "touch")
        setup = Setup(rules.version, secrets.randbits(53) if seed is None else seed, 1, limit_ms, options)
        self.timeline = Timeline(rules, setup, keep_ms=EFFECT_MS)
        self.started = False
        self.verdicts: list[Verdict] = []
        """The verdicts that are final."""
        self._players = (player,)
        self._moves: list[LoggedMove] = []
        self._held_ms = -1
        self._zero: float | None = None

    @property
    def paused(self) -> bool:
        return self.started and self._zero is None

    def start(self, now: float, countdown_ms: int = 0) -> None:
        self.started = True
        self._held_ms = -countdown_ms
        self.resume(now)

    def pause(self, now: float) -> None:
        self._held_ms, self._zero = self.time(now), None

    def resume(self, at: float) -> None:
        """Go on from where the game was paused, at a local time that may be still to come."""
        self._zero = at - self._held_ms

    def _wait_ms(self, now: float) -> int:
        """How long until a resumed game moves again."""
        return 0 if self._zero is None else max(0, self._held_ms - int(now - self._zero))

    def time(self, now: float) -> int:
        return self._held_ms if self._zero is None else max(self._held_ms, int(now - self._zero))

    def press(self, action: object, now: float) -> None:
        if self._running(now) and (stamp := self.time(now)) > self.timeline.sealed.at_ms:
            self._moves.append(LoggedMove(stamp, 0, len(self._moves) + 1, action, 0, 0))
            self.timeline.add(Move(stamp, 0, len(self._moves), action))

    def frame(self, now: float) -> Frame:
        now_ms = self.time(now)
        self.verdicts += self.timeline.seal((now_ms - REWIND_MS) // _SOLO_SEAL_MS * _SOLO_SEAL_MS)
        frame = frame_at(self.timeline, now_ms, self._players, 0, running=self._running(now))
        return replace(frame, wait_ms=frame.wait_ms + self._wait_ms(now))

    def finish(self, now: float) -> Ended:
        """End the game here, unless its rules have ended it."""
        timeline, end_ms = self.timeline, max(0, self.time(now)) + 1
        if timeline.rules.standings(timeline.at(end_ms).state).ended_ms is None:
            timeline.stop(Stop(end_ms, 0))
        self.verdicts += timeline.seal(end_ms)
        return ended_here(f"solo{timeline.setup.seed:x}", timeline, self._players, self._moves, self.verdicts)

    def _running(self, now: float) -> bool:
        return self._zero is not None and not self._wait_ms(now)


class LiveSource(PlayedSource):
    """A match on a server, played or watched. Each call takes the session, which another thread may be driving."""

    trusted = False

    def __init__(self, online: Online, match: MatchSession) -> None:
        super().__init__()
        self.online = online
        self.match = match

    def time(self, now: float) -> int:
        with self.online.session():
            return self.match.time(now)

    def press(self, action: object, now: float) -> None:
        with self.online.session():
            self.match.press(action, now)

    def point(self, share: Share | None, now: float) -> None:
        with self.online.session():
            self.match.point(share, now)

    def frame(self, now: float) -> Frame | None:
        with self.online.session():
            match = self.match
            if match.begin is None or match.timeline is None:
                return None
            now_ms, players, seat = match.time(now), match.begin.players, match.begin.seat
            connection = self._connection(now_ms, match.begin.rated)
            shown_ms, tracks = (now_ms - SETTLE_MS, match.tracks) if seat is None else (now_ms, [])
            frame = frame_at(match.timeline, shown_ms, players, seat, tracks=tracks, connection=connection)
            if seat is None:
                frame = replace(frame, step=frame.view.for_audience(frame.step))
            return self._remembering(replace(frame, markers=match.begin.markers, ratings=match.begin.ratings))

    def _connection(self, now_ms: int, rated: bool) -> Conditions:
        presence, void = self.match.presence, self.match.last_void
        return Conditions(
            tuple(self.match.rtt_ms),
            [None if at_ms is None else max(0, at_ms - now_ms) for at_ms in presence.forfeit_ms] if presence else (),
            presence.spectators if presence else 0,
            presence.rated if presence else rated,
            self.match.phase == "reconnecting",
            void[1] if void and now_ms - void[0] < VOID_WARNING_MS else None,
        )


class ReplaySource(Source):
    """A recorded match, with a playhead that can be moved and run at any speed."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self.last_ms = recording.run.outcome.end_ms + EFFECT_MS // 2
        self.speed = 1.0
        self.playing = False
        self._head_ms = 0.0
        self._since = 0.0

    def time(self, now: float) -> int:
        return int(min(self.last_ms, self._head_ms + self.playing * self.speed * (now - self._since)))

    def seek(self, to_ms: float, now: float) -> None:
        self._head_ms, self._since = min(self.last_ms, max(0, to_ms)), now

    def play(self, now: float, speed: float) -> None:
        self.seek(self.time(now), now)
        self.playing, self.speed = True, speed

    def pause(self, now: float) -> None:
        self.seek(self.time(now), now)
        self.playing = False

    def frame(self, now: float) -> Frame:
        now_ms = self.time(now)
        if now_ms >= self.last_ms:
            self.pause(now)
        return self._recording.frame(now_ms, running=self.playing and self.speed == 1)
