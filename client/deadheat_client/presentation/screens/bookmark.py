"""Where a player is beyond what their link says, so that a page which is reloaded can put them back there."""

from msgspec import Struct
from msgspec.structs import replace

from deadheat_client.address import Address
from deadheat_client.links import Destination, destination_of
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.wire.messages import Ended, Queue, Seat


class SoloMark(Struct, frozen=True):
    game: str
    timed: bool
    score: int
    """The score of a run that is paused or over. A phone may discard a hidden page with no further word."""


class Bookmark(Struct, frozen=True, omit_defaults=True):
    offline: bool = False
    """Whether the player had left the server, for the menu or a screen above it."""
    under: str | None = None
    """The link of the screen under a match that is being watched, such as a tournament's under TV mode."""
    queued: tuple[str, ...] = ()
    seat: Seat | None = None
    """The player's seat in a match that has not ended."""
    ended: Ended | None = None
    """The result on screen, without the replay, which the profile keeps."""
    solo: SoloMark | None = None
    player: tuple[str, str] | None = None
    """The id and the game of the profile on screen."""


def bookmark_of(app: App) -> Bookmark:
    solo = next(
        (
            SoloMark(model.solo.timeline.rules.id, model.timed, model.resting_score)
            for model in app.models
            if isinstance(model, SoloModel)
        ),
        None,
    )
    lobby = next((model for model in app.models if isinstance(model, LobbyModel)), None)
    is_watching = any(isinstance(model, SpectateModel) for model in app.models)
    if lobby is None:
        return Bookmark(offline=not is_watching, solo=solo)
    with lobby.visit.online.session() as session:
        queued, match = session.wanted_games, session.match
    # An offer is for one game, but the ticket that led to it may have been for more.
    if lobby.visit.now.status.offer:
        queued = lobby.visit.last_queued or queued
    if match is None or not match.is_own:
        paths = [model.path for model in app.models if model.path and not isinstance(model, SpectateModel)]
        return Bookmark(
            under=paths[-1] if is_watching else None, queued=queued, solo=solo, player=app.models[-1].shown_player
        )
    return Bookmark(ended=replace(match.ended, replay=b"")) if match.ended else Bookmark(seat=match.seat)


def return_to(app: App, address: Address, to: Destination, bookmark: Bookmark) -> None:
    if bookmark.under:
        go_to(app, address, destination_of(bookmark.under))
    if not bookmark.offline and not (bookmark.under and to.page not in ("match", "tv")):
        go_to(app, address, to, seat=bookmark.seat)
    if lobby := next((model for model in app.models if isinstance(model, LobbyModel)), None):
        if bookmark.queued:
            lobby.visit.request(Queue(bookmark.queued))
        if bookmark.ended:
            lobby.visit.recall(bookmark.ended)
        if bookmark.player:
            profile_opener(lobby, address, *bookmark.player)()
    if (solo := bookmark.solo) and solo.game in VIEWS:
        app.push(model := SoloModel(app, solo.game, timed=solo.timed))
        if solo.score:
            model.keep_score(solo.score)
