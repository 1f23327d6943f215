"""The side of each feature that does I/O. `core/wiring.py` builds the side that decides."""

from collections.abc import Coroutine

from deadheat_server.core.daily.challenges import DailyChallenges
from deadheat_server.core.fair_play.holds import Holds
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.tournaments.feature import TournamentFeature
from deadheat_server.moderation.auditor import Auditor
from deadheat_server.web import Site
from deadheat_server.web.daily_routes import add_daily_routes
from deadheat_server.web.moderator_routes import add_moderator_routes
from deadheat_server.web.tournament_routes import add_tournament_routes


def serve_features(lobby: Lobby, site: Site) -> list[Coroutine[None, None, None]]:
    """Add their routes to the site, and return their background jobs, which are cancelled when the lobby closes."""
    add_daily_routes(site, lobby.feature(DailyChallenges))
    add_tournament_routes(site, lobby.feature(TournamentFeature))
    add_moderator_routes(site)
    auditor = Auditor(site.store, site.catalog, holding=bool(site.settings.public_url))
    return [auditor.run(lobby.feature(Holds))]
