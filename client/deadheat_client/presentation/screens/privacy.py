"""The part of the settings that says whom the player hears from on a server."""

from functools import partial

from deadheat_client.presentation.screens.ghosts.actions import ghosts_toggle
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action, Card, Toggle
from deadheat_client.presentation.ui.widgets import Line, NameTag, Widget, section
from deadheat_protocol.features.friends import Around
from deadheat_protocol.features.social import Block, Privacy, SetPrivacy
from deadheat_protocol.language import tr
from deadheat_protocol.text.people import listed


def privacy_of(visit: Visit) -> Privacy:
    return visit.latest(Privacy) or Privacy()


def listed_toggle(visit: Visit) -> Toggle:
    chosen, around = privacy_of(visit).listed, visit.latest(Around)
    is_listed = bool(around and around.listed) if chosen is None else chosen
    return Toggle(
        "listed", tr("Show me in the lobby's list"), is_listed, lambda on: visit.request(SetPrivacy(listed=on))
    )


def privacy_section(model: Model, visit: Visit) -> Widget:
    privacy, request = privacy_of(visit), visit.request
    blocked = [
        Line(
            Card("blocked", name.id, profile_opener(model, visit.address, name.id), NameTag(name)),
            Action("unblock", tr("Unblock"), partial(request, Block(name.id, False)), subject=name.id),
        )
        for name in listed(privacy.blocked, always_tagged=True)
    ]
    return section(
        tr("On this server"),
        Toggle("challenges", tr("Take challenges"), privacy.challenges, lambda on: request(SetPrivacy(challenges=on))),
        listed_toggle(visit),
        Toggle("phrases", tr("Show others' phrases"), privacy.phrases, lambda on: request(SetPrivacy(phrases=on))),
        ghosts_toggle(visit),
        bool(blocked) and section(tr("Blocked"), blocked),
    )
