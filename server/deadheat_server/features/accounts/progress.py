"""The bests, streak and recent games that a player's devices share. They are the player's own word, and rank nobody."""

import re
from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace

from deadheat_protocol.bots import SKILLS
from deadheat_protocol.features.progress import (
    BOT_PREFIX,
    MOST_BESTS,
    RECENT_GAMES,
    AddProgress,
    DayRun,
    PlayedGame,
    Progress,
    ShowProgress,
)
from deadheat_protocol.language import sentence
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import Bucket
from deadheat_server.core.services import Services
from deadheat_server.documents import DocumentKind

PROGRESS = DocumentKind("progress", Progress, Progress())

_REQUESTS, _REQUESTS_MS = 60, 120_000
_AHEAD_S = 2 * 86_400
"""How far ahead of the server's a device's date may be. A later one would outrank real play until its day came."""
_BUILT_IN_BOT = re.compile(rf"{BOT_PREFIX}({'|'.join(map(str.title, SKILLS))}) Bot( \d+)?")


class SharedProgress(Feature):
    requests = ShowProgress, AddProgress

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self._lobby, self._wall_ms = lobby, services.wall_ms
        self._rates: dict[Guest, Bucket] = {}

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        if not self._rates.setdefault(guest, Bucket(_REQUESTS, _REQUESTS_MS)).take(now_ms):
            raise RefusedError("rate", sentence("Too many messages; that one was ignored."))
        if isinstance(message, AddProgress):
            self._lobby.documents.change(PROGRESS, guest.player.id, partial(_merged, self._credible(message)))
        else:
            self._lobby.updates.send([guest], self._lobby.documents.get(PROGRESS, guest))

    def departed(self, guest: Guest, now_ms: int) -> None:
        self._rates.pop(guest, None)

    def _credible(self, added: AddProgress) -> AddProgress:
        latest_s, last_day = self._wall_ms() // 1000 + _AHEAD_S, added.streak.last_day
        is_ahead = last_day is not None and last_day > datetime.fromtimestamp(latest_s, UTC).date()
        games = tuple(_unnamed(game) for game in added.games if game.at_s <= latest_s)
        return replace(added, streak=DayRun() if is_ahead else added.streak, games=games)


def _unnamed(game: PlayedGame) -> PlayedGame:
    """The game without the name of somebody's own bot, which a deletion of that bot could not find here."""
    is_named = game.rival and game.rival.startswith(BOT_PREFIX) and not _BUILT_IN_BOT.fullmatch(game.rival)
    return replace(game, rival=None) if is_named else game


def _merged(added: AddProgress, progress: Progress) -> Progress:
    bests = progress.bests | {name: max(best, progress.bests.get(name, best)) for name, best in added.bests.items()}
    games = {game.match: game for game in (*added.games, *progress.games)}
    return Progress(
        dict([*bests.items()][:MOST_BESTS]),
        progress.streak.joined(added.streak),
        tuple(sorted(games.values(), key=lambda game: (game.at_s, game.match))[-RECENT_GAMES:]),
    )
