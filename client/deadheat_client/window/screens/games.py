"""How the menus picture a game, and offer a choice of one."""

from collections.abc import Callable

from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.geometry import Box
from deadheat_client.presentation.match.picture import game_picture
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.toolkit.ui import BODY, Ui


def draw_tabs(ui: Ui, game: str, on_change: Callable[[str], object]) -> None:
    """A choice of game, beside a page's heading."""
    box = BODY.right - 620, 32, 620, theme.CONTROL_HEIGHT
    ui.choice(box, "game", {each: wording.title(each) for each in VIEWS}, game, on_change, VIEWS[game].accent)


def draw_picture(stage: Stage, box: Box, game: str) -> None:
    stage.painter.layer(stage.rect(box), game_picture, game)
