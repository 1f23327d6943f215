"""Where a player is beyond what their link says, so that a page which is reloaded can put them back there."""

from msgspec import Struct
from msgspec.structs import replace

from deadheat_client.address import Address
from deadheat_client.links import Destination
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.wire.messages import Ended, Queue, Seat


class Bookmark(Struct, frozen=True, omit_defaults=True):
    offline: bool = False
    """Whether the player had left the server, for the menu or a screen above it."""
    queued: tuple[str, ...] = ()
    seat: Seat | None = None
    """The player's seat in a match that has not ended."""
    ended: Ended | None = None
    """The result on screen, without the replay, which the profile keeps."""
    solo: tuple[str, bool] | None = None
    """The solo game on screen, and whether it is timed."""


def bookmark_of(app: App) -> Bookmark:
    solo = next(
        ((model.solo.timeline.rules.id, model.timed) for model in app.models if isinstance(model, SoloModel)), None
    )
    lobby = next((model for model in app.models if isinstance(model, LobbyModel)), None)
    if lobby is None:
        return Bookmark(offline=not any(isinstance(model, SpectateModel) for model in app.models), solo=solo)
    with lobby.visit.online.session() as session:
        queued, match = session.wanted_games, session.match
    if match is None or not match.is_own:
        return Bookmark(queued=queued, solo=solo)
    return Bookmark(ended=replace(match.ended, replay=b"")) if match.ended else Bookmark(seat=match.seat)


def return_to(app: App, address: Address, to: Destination, bookmark: Bookmark) -> None:
    if not bookmark.offline:
        go_to(app, address, to, seat=bookmark.seat)
    if lobby := next((model for model in app.models if isinstance(model, LobbyModel)), None):
        if bookmark.queued:
            lobby.visit.request(Queue(bookmark.queued))
        if bookmark.ended:
            lobby.visit.recall(bookmark.ended)
    if bookmark.solo and bookmark.solo[0] in VIEWS:
        app.push(SoloModel(app, bookmark.solo[0], timed=bookmark.solo[1]))
