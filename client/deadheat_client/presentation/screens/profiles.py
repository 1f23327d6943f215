"""The way from a name on any screen to that player's profile."""

from collections.abc import Callable

from deadheat_client.address import Address
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.visit import visit_to
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.match.results import Result


def profile_opener(model: Model, address: Address, player_id: str, game: str | None = None) -> Callable[[], None]:
    """What an action runs to open a player's profile."""

    def open_profile() -> None:
        # A profile opens replays and results, whose names open profiles, so this import would be circular at the top.
        from deadheat_client.presentation.screens.player import PlayerModel  # noqa: PLC0415

        visit = visit_to(model.app, address)
        shown = game if game in VIEWS else None
        # After a reload the profile opens before the log-in has said who the player is.
        you = (visit.your_id or model.profile.membership(address).player or model.profile.player_id) if visit else None
        model.app.push(PlayerModel(model.app, address, player_id, shown, you))

    return open_profile


def result_profile_opener(
    model: Model, address: Address | None, result: Result, seat: int
) -> Callable[[], None] | None:
    """What a row of a result runs. Its names lead nowhere in a local game, or on a screen that is only watched."""
    if address is None or visit_to(model.app, address) is None:
        return None
    return profile_opener(model, address, result.players[seat].id, result.game)
