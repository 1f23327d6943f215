"""How a list or a board names a player."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Point
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.wording import Name


def draw_name(
    stage: Stage, name: Name, at: Point, width: float, colour: Colour = theme.TEXT, size: float = theme.BODY
) -> None:
    """The name gives way to its tag and to the mark of a bot. A large one shrinks before it is cut short."""
    scale = size / theme.BODY
    tag_size = theme.SMALL * scale
    room = width - (stage.width(name.tag, tag_size) + 8 * scale) * bool(name.tag) - 28 * scale * name.bot
    name_size = max(min(size, theme.BODY), fitting_size(stage, name.name, size, room))
    right = stage.text(name.name, at, name_size, colour, max_width=room).right
    if name.tag:
        right = stage.text(name.tag, (right + 8 * scale, at[1] + 1), tag_size, theme.MUTED).right
    if name.bot:
        stage.icon(icons.BOT, (right + 18 * scale, at[1]), 9 * scale, theme.MUTED)


def fitting_size(stage: Stage, words: str, size: float, width: float) -> float:
    """The size, or as little as half of it if that lets the words fit."""
    return max(size / 2, min(size, int(0.96 * size * width / max(stage.width(words, size), 1))))
