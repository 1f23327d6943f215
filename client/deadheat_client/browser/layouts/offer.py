"""A match that the queue has found, and a challenge."""

from collections.abc import Callable

from deadheat_client.browser.elements import Child, Element
from deadheat_client.browser.layout import layout
from deadheat_client.browser.widgets import bar, button, dialog, headline, muted, row, text
from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.models.challenge import ChallengeModel
from deadheat_client.presentation.models.dialogs import Interruption
from deadheat_client.presentation.models.model import Action
from deadheat_client.presentation.models.offer import OfferModel
from deadheat_client.presentation.theme import Colour


@layout.register
def offer(model: OfferModel, now_ms: float) -> Element:
    share, words = model.time_left(now_ms)
    return interruption(
        model,
        model.title,
        headline(wording.title(model.offer.game), theme.TEXT),
        text(model.rating_note, colour=theme.ORANGE if model.offer.unrated else theme.GOLD),
        bar(words, share, theme.GREEN),
        muted(words),
        row(answer(model, model.accept, theme.GREEN, primary=True), answer(model, model.decline, theme.RED)),
        colour=theme.GREEN,
    )


@layout.register
def challenge(model: ChallengeModel, now_ms: float) -> Element:
    share, words = model.time_left(now_ms)
    accept = model.accept and answer(model, model.accept, theme.GREEN, primary=True)
    return interruption(
        model,
        model.title,
        text(str(model.name), bold=True),
        text(model.terms),
        text(model.rating_note, colour=theme.ORANGE if model.challenge.unrated else theme.GOLD),
        bar(words, share, theme.GOLD),
        muted(words),
        row(accept, answer(model, model.decline, theme.RED)),
        bool(model.refusals) and row(answer(model, action, theme.MUTED) for action in model.refusals),
        colour=theme.GOLD,
    )


def interruption(model: Interruption, title: str, *children: Child, colour: Colour) -> Element:
    """A dialog that notices presses anywhere, the backdrop included, so as to know when play has stopped."""
    box = dialog(title, *children, colour=colour)
    box.attributes["onPointerdown"] = lambda event: model.after_play and model.is_stray(event.at_ms)
    return box


def answer(model: Interruption, action: Action, colour: Colour, *, primary: bool = False) -> Element:
    def unless_stray(run: Callable[[], object]) -> Callable[[], object]:
        return lambda: (model.after_play and model.is_stray(model.platform.now_ms())) or run()

    return button(action.label, action.run and unless_stray(action.run), colour=colour, primary=primary)
