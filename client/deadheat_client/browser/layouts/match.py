"""A match on screen: solo, against someone, watched or replayed."""

from deadheat_client.browser.elements import Child, Element, Picture, Pointing, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.result import result_page
from deadheat_client.browser.widgets import button, page, waiting
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.models.controls import controls_of
from deadheat_client.presentation.models.match.ending import EndingMatchModel
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.presentation.models.model import Action
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.stage import Stage

_LEAST_SCALE = 0.64
"""Of the window's sizes, in the style sheet's pixels. Below it the scoreboard could not be read."""
_LEAST_FOOTER_PX = 38

_ICONS = {
    "Back": icons.LEFT,
    "Leave": icons.LEFT,
    "Mute": icons.SPEAKER,
    "Unmute": icons.SPEAKER,
    "No sound": icons.SPEAKER,
    "Pause": icons.PAUSE,
    "Play": icons.PLAY,
    "RESET": icons.CROSS,
}


def match_screen(model: MatchModel, *over: Child, footer: Child = None, below: Child = None) -> Element:
    """The game, filling the screen, with anything else over it.

    A `footer` takes the place of the model's own buttons. Controls `below` take the place of the whole footer.
    """
    buttons = html(".row.match-footer", map(small_button, model.footer) if footer is None else footer)
    picture = html(".match-picture", _canvas(model, 0 if below else hud.FOOTER_HEIGHT), over, not below and buttons)
    return html(
        "main.match", html("h1.unseen", model.frame.title if model.frame else "Match"), picture, below, tabindex=-1
    )


@layout.register
def ending_match(model: EndingMatchModel, now_ms: float) -> Element:
    if model.report:
        return result_page(model, model.report)
    if model.frame:
        return match_screen(model)
    return page("One moment", model.back, waiting(model.waiting_for))


def _canvas(model: MatchModel, footer_height: float) -> Element:
    def paint(painter: Painter, density: float) -> None:
        scale = max(Stage(painter).scale, _LEAST_SCALE * density)
        model.paint(Stage(painter, scale), footer_height and max(footer_height, _LEAST_FOOTER_PX * density / scale))

    def point(pointing: Pointing) -> None:
        model.pointer = None if pointing.kind == "tap" else pointing.position
        if pointing.kind != "move":
            model.press_at(pointing.position, pointing.at_ms)

    frame = model.frame
    return html(
        "canvas.aimed" if model.in_play and frame and frame.view.aims else "canvas",
        key="match",
        role="img",
        aria_label=controls_of(frame.view, model.platform) if frame and frame.seat is not None else "The match",
        data_picture=Picture(paint, model.refresh_ms is not None, point),
        data_pointed="" if frame and frame.seat is not None else None,
        data_opaque="",
    )


def small_button(action: Action) -> Element:
    return button(*action, colour=theme.RED if action.label == "Unmute" else theme.MUTED, icon=_ICONS.get(action.label))
