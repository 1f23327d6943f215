"""Painting a player's name, with its tag and the mark of a bot."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Point
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_protocol.text.people import Name


def draw_name(
    stage: Stage, name: Name, at: Point, width: float, colour: Colour = theme.TEXT, size: float = theme.BODY
) -> None:
    """The name shrinks, and is then cut short, to leave room for its tag and the mark of a bot."""
    right = stage.text(name.name, at, size, colour, max_width=width - marks_width(stage, name, size)).right
    if name.tag:
        right = stage.text(name.tag, (right + 0.4 * size, at[1] + 1), 0.8 * size, theme.MUTED).right
    if name.bot:
        stage.icon(icons.BOT, (right + 0.85 * size, at[1]), 0.43 * size, theme.MUTED)


def marks_width(stage: Stage, name: Name, size: float) -> float:
    """The room that a name's tag and the mark of a bot take after it."""
    return (stage.width(name.tag, 0.8 * size) + 0.4 * size if name.tag else 0) + (1.35 * size if name.bot else 0)
