"""A stretch of a replay, to be saved as a moving picture."""

from msgspec import Struct

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.views.view import EFFECT_MS
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures

LEAD_IN_MS = 3000
LENGTH_MS = 5000
SHORTEST_MS = 100
LONGEST_MS = 120_000


class Clip(Struct, frozen=True):
    recording: Recording
    from_ms: int
    to_ms: int

    @classmethod
    def around(cls, recording: Recording, at_ms: int) -> "Clip":
        """The usual length about a moment, shifted if need be to lie within the replay."""
        last_ms = _last_ms(recording)
        from_ms = max(0, min(at_ms - LEAD_IN_MS, last_ms - LENGTH_MS))
        return cls(recording, from_ms, min(from_ms + LENGTH_MS, last_ms))

    @classmethod
    def between(cls, recording: Recording, from_ms: int | None, to_ms: int | None) -> "Clip":
        """With one end, a clip has the usual length. With neither, it shows the closest call, or else the finish."""
        last_ms = _last_ms(recording)
        if from_ms is None and to_ms is None:
            closest = min(recording.run.story.calls, key=lambda call: call.margin_ms, default=None)
            return cls.around(recording, closest.moment_ms if closest else last_ms)
        if max(from_ms or 0, to_ms or 0) > last_ms:
            raise DeadHeatError(
                tr("the replay ends at {time}; choose an earlier time", time=figures.seconds(last_ms, 1))
            )
        from_ms = max(0, (to_ms or 0) - LENGTH_MS) if from_ms is None else from_ms
        to_ms = min(from_ms + LENGTH_MS, last_ms) if to_ms is None else to_ms
        if not SHORTEST_MS <= to_ms - from_ms <= LONGEST_MS:
            least, most = figures.seconds(SHORTEST_MS, 1), figures.seconds(LONGEST_MS)
            raise DeadHeatError(tr("a clip must end from {least} to {most} after its start", least=least, most=most))
        return cls(recording, from_ms, to_ms)

    @property
    def name(self) -> str:
        """A name for the clip's file, without its suffix."""
        return f"deadheat-{self.recording.replay.result.match}-{self.from_ms}"

    def paint(self, whole: Stage, box: Rect, at_ms: int) -> None:
        """Paint one moment as a spectator saw it, in the largest 16:9 picture that fits the box."""
        stage, frame = whole.fitted(box), self.recording.frame(at_ms)
        header = Rect(0, 0, theme.STAGE[0], hud.HEADER_HEIGHT)
        body = header.move_to(y=header.bottom, height=theme.STAGE[1] - header.height)
        stage.painter.markers = frame.markers
        stage.fill(header, theme.BLACK)
        # A clip plays by itself for whoever scrolls past, so it never flashes.
        frame.view.paint(stage.painter, stage.rect(body), frame.scene(None, {}, reduced_flashing=True))
        hud.draw_scoreboard(stage, header, frame)


def _last_ms(recording: Recording) -> int:
    return recording.run.outcome.end_ms + EFFECT_MS // 2
