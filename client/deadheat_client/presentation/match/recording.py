"""A replay made ready to look at. That is slow, so models do it in the background."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from deadheat_client.presentation.match.frame import Frame, frame_at
from deadheat_protocol import CATALOG, Verdict
from deadheat_protocol.match.replay import Replay, Rerun, rerun


class Recording(Struct, frozen=True):
    replay: Replay
    run: Rerun

    @classmethod
    def of(cls, replay: Replay) -> "Recording":
        return cls(replay, rerun(replay, CATALOG))

    def verdicts(self) -> Sequence[Verdict]:
        """All of them, for which the match is simulated again."""
        return self.run.timeline.at(self.run.outcome.end_ms, since_ms=0).verdicts

    def frame(self, at_ms: int, *, running: bool = False) -> Frame:
        replay = self.replay
        frame = frame_at(self.run.timeline, at_ms, replay.result.players, tracks=replay.pointers, running=running)
        return replace(frame, markers=replay.result.markers)
