"""The seats of a match that the node plays itself, so that they need no client and outlast whoever asked for them."""

from collections.abc import Sequence
from typing import Any

from deadheat_protocol.bots import make_bot
from deadheat_protocol.bots.schedule import BotSchedule
from deadheat_protocol.match.pointers import SAMPLE_MS, pack_sample
from deadheat_protocol.match.story import LoggedMove
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.randomness import draw
from deadheat_protocol.rules import Move
from deadheat_protocol.wire.messages import Moved, Pointer
from deadheat_server.core.node.recorder import Recorder
from deadheat_server.core.node.seat import MatchSeat

_SEED_STREAM = 7
_MOST_SAMPLES = 128
"""The most pointer samples that one `Pointer` message holds."""


class HouseBots:
    def __init__(
        self, skills: Sequence[str | None], seats: Sequence[MatchSeat], timeline: Timeline[Any, Any], recorder: Recorder
    ) -> None:
        """`skills` gives each seat's bot skill, with None for a client's seat. It is empty if no seat is a bot's."""
        self._timeline, self._recorder = timeline, recorder
        self._playing: list[tuple[MatchSeat, BotSchedule]] = []
        for seat, skill in zip(seats, skills, strict=False):
            if skill:
                seat.house = True
                bot = make_bot(timeline.rules.id, skill, draw(timeline.setup.seed, _SEED_STREAM, seat.index))
                self._playing.append((seat, BotSchedule(bot)))

    def play(self, ms: int) -> list[Moved]:
        """Make the bots' moves that are due by match time `ms`. Call this before making that time final."""
        made = []
        for seat, schedule in self._playing:
            for action, stamp in schedule.due_moves(self._timeline, ms):
                if stamp > self._timeline.sealed.at_ms:
                    seat.last_number += 1
                    self._timeline.add(Move(stamp, seat.index, seat.last_number, action))
                    self._recorder.add(LoggedMove(stamp, seat.index, seat.last_number, action, 0, 0), void=False)
                    made.append(Moved(stamp, seat.index, seat.last_number, action))
        return made

    def point(self, ms: int) -> list[Pointer]:
        """Extend each bot's pointer track up to match time `ms`."""
        news = []
        for seat, schedule in self._playing:
            first = len(seat.track) // 2
            due = range(first, min(first + _MOST_SAMPLES, ms // SAMPLE_MS))
            if samples := b"".join(pack_sample(schedule.bot.pointer(index * SAMPLE_MS)) for index in due):
                seat.track += samples
                news.append(Pointer(seat.index, first, samples))
        return news
