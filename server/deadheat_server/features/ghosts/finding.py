"""Which seats may be raced, and picking one. A search is a generator of journal requests, which is sent each answer."""

from collections.abc import Generator, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from deadheat_protocol.catalog import Catalog, traits_of
from deadheat_protocol.features.ghosts import Ghost, why_no_ghost
from deadheat_protocol.language import sentence
from deadheat_protocol.match.replay import Replay
from deadheat_protocol.match.results import START_RATING, Player, Result
from deadheat_protocol.rules import Options
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.journal import ReadDocument, ReadReplay, ReadResults, Request
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.features.ghosts.kept import ALLOWED, HISTORY
from deadheat_server.features.social.privacy import PRIVACY, has_blocked
from deadheat_server.records import Moderation, as_shown

T = TypeVar("T")
Search = Generator[Request, Any, T]

PAGE = 100
MOST_SCANNED = 1000
"""A pick reads only this many of the newest results, so its cost does not grow with the server's history."""
MOST_CHECKED = 20
"""How many players' ghosts a pick tries, since only their own documents say who has opted out."""
NEAR = 100
ENOUGH_NEAR = 5
"""A pick stops reading once this many players' ghosts are within `NEAR` points of the asker's rating."""

GONE = sentence("That ghost is gone, and cannot be raced any more.")
"""One answer for an expired replay and for every reason that lies with the player, so that it tells nothing of them."""


class Found(Struct, frozen=True):
    replay: Replay
    seat: int


def why_not(result: Result, seat: int, moderation: Moderation, catalog: Catalog) -> str | None:
    """Why a seat cannot be raced, as far as can be told without its replay or its player's documents."""
    return why_no_ghost(result, seat, catalog) or (GONE if moderation.is_barred(result.players[seat].id) else None)


def ghost_of(result: Result, seat: int, moderation: Moderation) -> Ghost:
    placing = result.players[seat]
    player = as_shown(Player(placing.id, placing.name, placing.bot), moderation.names)
    return Ghost(result.match, seat, player, result.game, placing.score, result.ended_at)


class Finder:
    def __init__(self, lobby: Lobby, catalog: Catalog) -> None:
        self._lobby, self._catalog = lobby, catalog

    def options(self, guest: Guest, result: Result) -> Options:
        """A race has its ghost's options, and the large dot too if the guest plays by touch."""
        if result.options.large_dot:
            return result.options
        traits = traits_of(result.game, self._catalog)
        return traits.options(result.rules_version, touch=guest.input == "touch")

    def named(self, guest: Guest, match_id: str, seat: int) -> Search[Found]:
        """The ghost that a link names. Its match need not be listed, since whoever has the id can also watch it."""
        replay: Replay | None = yield ReadReplay(match_id)
        if replay is None:
            raise RefusedError("no_ghost", GONE)
        result = replay.result
        if why := why_not(result, seat, self._lobby.moderation, self._catalog):
            raise RefusedError("no_ghost", why)
        if not ALLOWED.read((yield ReadDocument(result.players[seat].id, ALLOWED.name))):
            raise RefusedError("no_ghost", GONE)
        if result.rules_version not in guest.versions.get(result.game, ()):
            raise RefusedError("no_ghost", sentence("Update Dead Heat to race that ghost."))
        return Found(replay, seat)

    def pick(self, guest: Guest, games: Sequence[str], player_id: str | None) -> Search[Found]:
        """A ghost from a listed match: the player's newest, or else the one nearest to the guest's rating."""
        documents = self._lobby.documents
        played = {each.seed for each in documents.get(HISTORY, guest).seeds}
        blocked = {each.id for each in documents.get(PRIVACY, guest).blocked}
        best: dict[str, tuple[float, str, int]] = {}
        for offset in range(0, MOST_SCANNED, PAGE):
            results: Sequence[Result] = yield ReadResults(offset, PAGE, player_id)
            for result in (result for result in results if result.game in games):
                known = result.seed in played or any(each.id == guest.player.id for each in result.players)
                for seat, placing in enumerate(result.players):
                    if player_id:
                        distance = float(known) if placing.id == player_id else None
                    else:
                        distance = None if known or placing.id in blocked else self._distance(guest, result, seat)
                    if distance is None or (placing.id in best and best[placing.id][0] <= distance):
                        continue
                    if not why_not(result, seat, self._lobby.moderation, self._catalog):
                        best[placing.id] = distance, result.match, seat
            near = sum(distance <= NEAR for distance, _, _ in best.values())
            if len(results) < PAGE or near >= (1 if player_id else ENOUGH_NEAR):
                break
        for owner in sorted(best, key=lambda owner: best[owner][0])[:MOST_CHECKED]:
            if has_blocked(PRIVACY.read((yield ReadDocument(owner, PRIVACY.name))), guest.player.id):
                continue
            try:
                return (yield from self.named(guest, *best[owner][1:]))
            except RefusedError:
                continue
        if player_id:
            raise RefusedError("no_ghost", sentence("That player has no ghost to race in this game."))
        raise RefusedError("no_ghost", sentence("There is no ghost to race just now."))

    def _distance(self, guest: Guest, result: Result, seat: int) -> float | None:
        """How far a seat was from the guest's rating. None if it does not suit them: a person is offered only people,
        and a phone only the large dot.
        """
        placing = result.players[seat]
        if (placing.bot and not guest.player.bot) or self.options(guest, result) != result.options:
            return None
        return abs((placing.rating_after or START_RATING) - guest.rating(result.game))
