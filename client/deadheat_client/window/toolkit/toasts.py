"""Short messages that appear over any screen and go by themselves."""

from collections import deque
from dataclasses import dataclass

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.lines import LINE_HEIGHT
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour

_WIDTH = 1040
_SIZE = 19


@dataclass(frozen=True)
class Toast:
    message: str
    colour: Colour
    until_ms: float


class Toasts:
    def __init__(self) -> None:
        self.shown: deque[Toast] = deque(maxlen=3)

    def add(self, message: str, colour: Colour, now_ms: float) -> None:
        reading_ms = min(2500 + 55 * len(message), 15_000)
        self._keep([toast for toast in self.shown if toast.message != message])
        self.shown.append(Toast(message, colour, now_ms + reading_ms))

    def expire(self, now_ms: float) -> bool:
        """True if one has gone."""
        before = len(self.shown)
        self._keep([toast for toast in self.shown if toast.until_ms > now_ms])
        return len(self.shown) != before

    def draw(self, stage: Stage) -> None:
        top = stage.window.y + 14
        for toast in self.shown:
            lines = stage.lines(toast.message, _WIDTH, _SIZE)[:4]
            width = max(stage.width(line, _SIZE) for line in lines)
            box = Rect.at((stage.window.centerx, top), width + 48, len(lines) * _SIZE * LINE_HEIGHT + 24, "midtop")
            stage.panel(box, theme.mix(theme.BLACK, toast.colour, 0.14), toast.colour)
            stage.paragraph(toast.message, box.inflate(-24, -16), _SIZE, theme.TEXT, centred=True)
            top = box.bottom + 8

    def _keep(self, toasts: list[Toast]) -> None:
        self.shown = deque(toasts, self.shown.maxlen)
