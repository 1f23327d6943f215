"""Whom the player hears from, and what they can say."""

from deadheat_client.browser.elements import Element
from deadheat_client.browser.layout import layout
from deadheat_client.browser.widgets import button, columns, dialog, muted, name, row, section, toggle
from deadheat_client.presentation import theme
from deadheat_client.presentation.models.phrases import PhrasesModel
from deadheat_client.presentation.models.privacy import PrivacyModel


@layout.register
def privacy(model: PrivacyModel, now_ms: float) -> Element:
    blocked = [row(name(who), button(*unblock)) for who, unblock in model.blocked]
    return dialog(
        model.title,
        (toggle(*switch) for switch in model.switches),
        section(model.blocked_heading, blocked or muted(model.nobody)),
        button(*model.done, colour=theme.GREEN, primary=True),
    )


@layout.register
def phrases(model: PhrasesModel, now_ms: float) -> Element:
    said = columns((button(*action, colour=theme.GOLD) for action in model.phrases), least_rem=8)
    others = row(button(*action, colour=theme.MUTED) for action in (model.mute, model.cancel))
    return dialog(model.title, said, others, colour=theme.GOLD)
