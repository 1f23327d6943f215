"""A solo game, with its start, its pause and its end."""

from deadheat_client.browser.elements import Child, Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.match import match_screen
from deadheat_client.browser.widgets import accent, button, figures, headline, muted, row, text
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.models.guide import controls_of
from deadheat_client.presentation.models.match.solo import GameOver, SoloModel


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
