"""The side of each feature that does I/O. `core/wiring.py` builds the side that decides."""

from collections.abc import Coroutine

from deadheat_server.core.daily.challenges import DailyChallenges
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.web import Site
from deadheat_server.web.daily_routes import add_daily_routes


def serve_features(lobby: Lobby, site: Site) -> list[Coroutine[None, None, None]]:
    """Add their routes to the site, and return their background jobs, which are cancelled when the lobby closes."""
    add_daily_routes(site, lobby.feature(DailyChallenges))
    return []
