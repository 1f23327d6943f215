"""The Share button."""

from contextlib import suppress
from functools import partial

from deadheat_client import links
from deadheat_client.address import parse_address
from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.match.review import Review
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.sharing import SharedLink
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.progress.share import share_text
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr


def share_action(model: Model, heading: str, standing: str, review: Review | None, link: SharedLink | None) -> Action:
    def copy() -> None:
        model.platform.copy(
            share_text(heading, standing, review.verdicts if review else (), link.url if link else None)
        )
        model.app.toast(tr("Copied. Paste it into a chat."), theme.GREEN)

    return Action("share", tr("Share"), copy)


def invitation(model: Model, game: str) -> SharedLink | None:
    """The link for a game that needed no server: that game on the server that was last joined, if there is one."""
    with suppress(IndexError, DeadHeatError):
        return SharedLink(model, parse_address(model.profile.recent_servers[0]), partial(links.play, game=game))
    return None
