"""Questions, notices and waits, and the player's name."""

from deadheat_client.browser.elements import Element
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.offer import answer, interruption
from deadheat_client.browser.widgets import button, dialog, field, muted, problem, row, text, waiting
from deadheat_client.presentation import theme
from deadheat_client.presentation.models.dialogs import Confirm, Notice, Wait
from deadheat_client.presentation.models.rename import RenameModel


@layout.register
def confirm(model: Confirm, now_ms: float) -> Element:
    answers = row(button(*model.no, colour=theme.GREEN, primary=True), button(*model.yes, colour=theme.RED))
    return dialog(model.title, text(model.detail), answers, colour=theme.GOLD)


@layout.register
def notice(model: Notice, now_ms: float) -> Element:
    ok = answer(model, model.ok, theme.CYAN, primary=True)
    return interruption(model, model.title, text(model.detail), ok, colour=theme.ORANGE)


@layout.register
def wait(model: Wait, now_ms: float) -> Element:
    return dialog(model.what, waiting(""), button("Cancel", model.back, colour=theme.MUTED))


@layout.register
def rename(model: RenameModel, now_ms: float) -> Element:
    return dialog(
        model.title,
        field("Name", model.save_label, model.save, model.offered, focused=True),
        problem(model.note) if model.problem else muted(model.note),
        row(button(model.suggest_label, model.suggest), button(*model.cancel, colour=theme.MUTED)),
    )
