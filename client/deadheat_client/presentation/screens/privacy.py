"""The part of the settings that says whom the player hears from on a server."""

from functools import partial

from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action, Toggle
from deadheat_client.presentation.ui.widgets import Line, NameTag, Widget, section
from deadheat_protocol.features.social import Block, Privacy, SetPrivacy
from deadheat_protocol.language import tr
from deadheat_protocol.text.people import listed


def privacy_of(visit: Visit) -> Privacy:
    return visit.latest(Privacy) or Privacy()


def privacy_section(visit: Visit) -> Widget:
    privacy, request = privacy_of(visit), visit.request
    blocked = [
        Line(NameTag(name), Action("unblock", tr("Unblock"), partial(request, Block(name.id, False)), subject=name.id))
        for name in listed(privacy.blocked, always_tagged=True)
    ]
    return section(
        tr("On this server"),
        Toggle("challenges", tr("Take challenges"), privacy.challenges, lambda on: request(SetPrivacy(challenges=on))),
        Toggle("phrases", tr("Show others' phrases"), privacy.phrases, lambda on: request(SetPrivacy(phrases=on))),
        bool(blocked) and section(tr("Blocked"), blocked),
    )
