"""Short messages over the top of any screen."""

from collections.abc import Sequence

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.lines import LINE_HEIGHT
from deadheat_client.presentation.models.navigator import Toast
from deadheat_client.presentation.stage import Stage

_WIDTH = 1040
_SIZE = 19


def draw_toasts(stage: Stage, toasts: Sequence[Toast]) -> None:
    top = stage.window.y + 14
    for toast in toasts:
        lines = stage.lines(toast.message, _WIDTH, _SIZE)[:4]
        width = max(stage.width(line, _SIZE) for line in lines)
        box = Rect.at((stage.window.centerx, top), width + 48, len(lines) * _SIZE * LINE_HEIGHT + 24, "midtop")
        stage.panel(box, theme.mix(theme.BLACK, toast.colour, 0.14), toast.colour)
        stage.paragraph(toast.message, box.inflate(-24, -16), _SIZE, theme.TEXT, centred=True)
        top = box.bottom + 8
