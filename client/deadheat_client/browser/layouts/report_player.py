"""Reporting a player."""

from deadheat_client.browser.elements import Element
from deadheat_client.browser.layout import layout
from deadheat_client.browser.widgets import button, card, columns, dialog, name, text
from deadheat_client.presentation import theme
from deadheat_client.presentation.models.report_player import ReportPlayerModel


@layout.register
def report_player(model: ReportPlayerModel, now_ms: float) -> Element:
    people = (card(choose, name(other)) for other, choose in model.people)
    complaints = (button(*complaint, colour=theme.ORANGE) for complaint in model.complaints)
    cancel = button(*model.cancel, colour=theme.MUTED, primary=True)
    return dialog(model.title, text(model.text), columns(people, complaints, least_rem=12), cancel, colour=theme.ORANGE)
