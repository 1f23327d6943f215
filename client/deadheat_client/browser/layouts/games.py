"""What several layouts show of the games, and the guide to them."""

from collections.abc import Callable

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.widgets import (
    actions,
    button,
    choice,
    columns,
    muted,
    page,
    panel,
    picture,
    section,
    stack,
    text,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.picture import game_picture
from deadheat_client.presentation.models.guide import GuideModel
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol import CATALOG


def game_tabs(game: str, on_change: Callable[[str], object] | None) -> Element:
    return choice("Game", {each: CATALOG[each].title for each in VIEWS}, game, on_change, VIEWS[game].accent)


def game_thumbnail(game: str, least: tuple[int, int] = (360, 190)) -> Element:
    def draw(stage: Stage, box: Rect) -> None:
        stage.painter.layer(stage.painter.area, game_picture, game)

    return picture(f"{CATALOG[game].title} being played", draw, least)


@layout.register
def guide(model: GuideModel, now_ms: float) -> Element:
    colour = VIEWS[model.game].accent
    summary = stack(text(model.tagline, colour=colour, bold=True), muted(model.controls))
    lists = [
        panel(section(title, html("ul", (html("li", line) for line in lines))))
        for title, lines in model.sections.items()
    ]
    offers = (
        button(*model.play_bot, colour=theme.GREEN, icon=icons.BOT, primary=True),
        button(*model.play_solo, icon=icons.TARGET),
    )
    return page(
        model.title,
        model.back,
        game_tabs(model.game, model.set_game),
        columns(game_thumbnail(model.game), summary),
        columns(lists, least_rem=18),
        model.offers_play and actions(offers),
        colour=colour,
    )
