"""A solo game, with its start, its pause and its end."""

from deadheat_client.browser.elements import Child, Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.match import match_screen
from deadheat_client.browser.layouts.result import timing_picture
from deadheat_client.browser.widgets import (
    accent,
    actions,
    button,
    choice,
    columns,
    figures,
    headline,
    muted,
    panel,
    row,
    stack,
    text,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.models.match.game_over import GameOver
from deadheat_client.presentation.models.match.solo import SoloModel


@layout.register
def solo(model: SoloModel, now_ms: float) -> Element:
    assert model.frame is not None
    view = model.frame.view
    if over := model.shown_over:
        again, leave = (
            button(*model.play_again, colour=theme.GREEN, primary=True),
            button(*model.leave, colour=theme.MUTED),
        )
        return game_over_page(over, again, button(*model.replay, icon=icons.PLAY), button(*model.share), leave)
    if not model.solo.started:
        start = button(*model.start_game, colour=view.accent, icon=icons.PLAY, primary=True)
        words = text(view.guide.tagline), muted(model.controls)
        length = bool(model.lengths) and choice("Length", model.lengths, model.timed, model.set_timed, view.accent)
        return match_screen(model, _card(model.frame.title.upper(), view.accent, words, length, start))
    if model.solo.paused and not model.over:
        resume, *others = model.while_paused
        buttons = button(*resume, colour=theme.GREEN, primary=True), row(button(*action) for action in others)
        return match_screen(model, _card("PAUSED", theme.CYAN, buttons))
    return match_screen(model)


def _card(title: str, colour: theme.Colour, *children: Child) -> Element:
    return html(
        ".match-card", html("section.box.lit.stack", html("h2", title), children, style=accent(colour)), key=title
    )


def game_over_page(over: GameOver, *buttons: Child) -> Element:
    """The end of a solo run or a daily try."""
    colour = theme.GOLD if over.is_best else theme.CYAN
    return html(
        "main.screen.result.game-over",
        html("h1", over.title, style=accent(colour)),
        headline(f"{over.score:,}", colour),
        bool(over.comparison) and html("p", over.comparison, role="status"),
        columns(
            stack(timing_picture(over.review), text(over.review.lesson)) if over.review else None,
            panel(figures(over.figures)),
        ),
        actions(buttons),
        tabindex=-1,
    )
