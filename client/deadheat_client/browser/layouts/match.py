"""A match on screen: solo, against someone, watched or replayed."""

from deadheat_client.browser.elements import Child, Element, Picture, Pointing, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.result import result_page
from deadheat_client.browser.widgets import accent, button, choice, figures, headline, muted, page, row, text, waiting
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.models.guide import controls_of
from deadheat_client.presentation.models.match.ending import EndingMatchModel
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.presentation.models.match.solo import GameOver, SoloModel
from deadheat_client.presentation.models.match.viewer import ViewerModel
from deadheat_client.presentation.models.model import Action
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.stage import Stage

_LEAST_SCALE = 0.64
"""Of the window's sizes, in the style sheet's pixels. Below it the scoreboard could not be read."""
_LEAST_FOOTER_PX = 38
_SEEK_STEPS = 1000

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


def match_screen(model: MatchModel, *over: Child, footer: Child = None) -> Element:
    """The game, filling the screen, with anything else over it. A `footer` takes the place of the model's own."""
    own = html(".row.match-footer", map(_small_button, model.footer) if footer is None else footer)
    return html(
        "main.match", _title(model), html(".match-picture", _canvas(model, hud.FOOTER_HEIGHT), over, own), tabindex=-1
    )


@layout.register
def ending_match(model: EndingMatchModel, now_ms: float) -> Element:
    if model.report:
        return result_page(model, model.report)
    if model.frame:
        return match_screen(model)
    return page("One moment", model.back, waiting(model.waiting_for))


@layout.register
def solo(model: SoloModel, now_ms: float) -> Element:
    assert model.frame is not None
    view = model.frame.view
    if over := model.shown_over:
        return match_screen(model, _game_over(model, over))
    if not model.solo.started:
        start = button(*model.start_game, colour=view.accent, icon=icons.PLAY, primary=True)
        words = text(view.guide.tagline), muted(controls_of(view, model.platform))
        return match_screen(model, _card(model.frame.title.upper(), view.accent, words, start))
    if model.solo.paused and not model.over:
        resume, *others = model.while_paused
        buttons = button(*resume, colour=theme.GREEN, primary=True), row(button(*action) for action in others)
        return match_screen(model, _card("PAUSED", theme.CYAN, buttons))
    return match_screen(model)


@layout.register
def viewer(model: ViewerModel, now_ms: float) -> Element:
    seek = html(
        "input",
        type="range",
        min=0,
        max=_SEEK_STEPS,
        value=round(model.progress * _SEEK_STEPS),
        aria_label="Position",
        aria_valuetext=model.elapsed,
        on_input=lambda event: model.seek(int(event.value) / _SEEK_STEPS),
    )
    calls = (html("i", style={"left": f"{share:.1%}"}) for share in model.calls)
    controls = html(
        ".row.replay-controls",
        html(".row.seek", html("span", seek, calls), html("span.muted", model.elapsed)),
        map(_small_button, model.footer),
        button(*model.photo_finish, colour=theme.GOLD),
        choice("Speed", model.speeds, model.replay.speed, model.set_speed),
    )
    return html("main.match", _title(model), html(".match-picture", _canvas(model, 0)), controls, tabindex=-1)


def _title(model: MatchModel) -> Element:
    return html("h1.unseen", model.frame.title if model.frame else "Match")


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
        aria_label=frame.view.guide.controls if frame and frame.seat is not None else "The match",
        data_picture=Picture(paint, model.refresh_ms is not None, point),
        data_pointed="" if frame and frame.seat is not None else None,
        data_opaque="",
    )


def _small_button(action: Action) -> Element:
    return button(*action, colour=theme.RED if action.label == "Unmute" else theme.MUTED, icon=_ICONS.get(action.label))


def _card(title: str, colour: theme.Colour, *children: Child) -> Element:
    return html(
        ".match-card", html("section.box.lit.stack", html("h2", title), children, style=accent(colour)), key=title
    )


def _game_over(model: SoloModel, over: GameOver) -> Element:
    colour = theme.GOLD if over.is_best else theme.CYAN
    return _card(
        over.title,
        colour,
        headline(f"{over.score:,}", colour),
        bool(over.comparison) and muted(over.comparison),
        figures(over.figures),
        row(button(*model.play_again, colour=theme.GREEN, primary=True), button(*model.leave, colour=theme.MUTED)),
    )
