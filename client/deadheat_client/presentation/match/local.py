"""A match against a bot, in the client's own process."""

from deadheat_client.presentation.match.frame import Conditions, Frame, frame_at
from deadheat_client.presentation.match.local_result import ended_here
from deadheat_client.presentation.match.sources import PlayedSource
from deadheat_client.presentation.views.view import EFFECT_MS, Share
from deadheat_protocol import Move, Setup, Verdict
from deadheat_protocol.bots import make_bot
from deadheat_protocol.bots.schedule import BotSchedule
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.match.pointers import NO_POINTER, SAMPLE_MS, pack_sample
from deadheat_protocol.match.results import Player
from deadheat_protocol.match.story import LoggedMove
from deadheat_protocol.match.timeline import Stop, Timeline
from deadheat_protocol.rules import AnyRules
from deadheat_protocol.timing import COUNTDOWN_MS, REWIND_MS
from deadheat_protocol.wire.messages import Ended

YOU, BOT = 0, 1
LOCAL_PREFIX = "local"
"""How the id of a match that no server has seen begins."""
_SEAL_EVERY_MS = 250


class LocalMatch(PlayedSource):
    """A match against bots on this computer. Like a server's, it ends with a result, each seat's form, and a replay."""

    def __init__(
        self, rules: AnyRules, players: tuple[Player, Player], skill: str, seed: int, limit_ms: int, now: float
    ) -> None:
        super().__init__()
        self.id = f"{LOCAL_PREFIX}{seed:x}"
        options = traits_of(rules.id).options(rules.version, touch=players[YOU].input == "touch")
        self.timeline = Timeline(rules, Setup(rules.version, seed, 2, limit_ms, options), keep_ms=EFFECT_MS)
        self.ended: Ended | None = None
        self._players, self._zero = players, now + COUNTDOWN_MS
        self._schedule = BotSchedule(make_bot(rules.id, skill, seed))
        self._played_ms = 0
        self._moves: list[LoggedMove] = []
        self._verdicts: list[Verdict] = []
        self._tracks, self._pointer = (bytearray(), bytearray()), NO_POINTER

    def time(self, now: float) -> int:
        return int((now - self._zero) // 1)

    def press(self, action: object, now: float) -> None:
        self._play(YOU, action, self.time(now))

    def point(self, share: Share | None, now: float) -> None:
        self._pointer = pack_sample(share)

    def forfeit(self, now: float) -> None:
        self.timeline.stop(Stop(max(1, self.time(now)), YOU))

    def advance(self, now: float) -> None:
        """Let the bot play up to the present. A press that was held up still counts for `REWIND_MS`."""
        now_ms = self.time(now)
        # Advance in small steps, so that the bot has played on however long the client was away.
        while not self.ended and self._played_ms < now_ms:
            self._played_ms = min(now_ms, self._played_ms + _SEAL_EVERY_MS)
            self._play_to(self._played_ms)

    def frame(self, now: float) -> Frame:
        return self._remembering(frame_at(self.timeline, self.time(now), self._players, YOU, connection=Conditions()))

    def _play_to(self, ms: int) -> None:
        for action, stamp in self._schedule.due_moves(self.timeline, ms):
            self._play(BOT, action, stamp)
        for track, sample in zip(
            self._tracks, (self._pointer, pack_sample(self._schedule.bot.pointer(ms))), strict=True
        ):
            track.extend(sample * (ms // SAMPLE_MS + 1 - len(track) // 2))
        self._verdicts += self.timeline.seal((ms - REWIND_MS) // _SEAL_EVERY_MS * _SEAL_EVERY_MS)
        if self.timeline.outcome():
            tracks = [*map(bytes, self._tracks)]
            self.ended = ended_here(self.id, self.timeline, self._players, self._moves, self._verdicts, tracks)

    def _play(self, seat: int, action: object, stamp: int) -> None:
        if stamp > self.timeline.sealed.at_ms and not self.ended:
            self._moves.append(LoggedMove(stamp, seat, len(self._moves) + 1, action, 0, 0))
            self.timeline.add(Move(stamp, seat, len(self._moves), action))
