"""The owner's welcome in the lobby, and the way to the rest of what they wrote."""

from deadheat_client.address import Address
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.sharing import open_link
from deadheat_client.presentation.ui.widgets import Row, Stack, Widget
from deadheat_protocol.language import tr
from deadheat_protocol.names import printable
from deadheat_protocol.wire.api import ServerInfo


def owners_welcome(model: Model, address: Address, info: ServerInfo | None) -> Widget | None:
    if not (info and info.welcome):
        return None
    more = open_link(model, "about", tr("About this server"), f"{address.http_url}/about")
    return Stack(printable(info.welcome), Row(more, small=True), centred=True, tight=True)
