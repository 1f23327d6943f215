"""One day's challenges, as they follow from that day's stream of events."""

import hmac
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from deadheat_protocol.features.daily import TRIES
from deadheat_protocol.formats import codec
from deadheat_protocol.match.results import Player
from deadheat_server.features.daily.board import Scores, Summary

STREAM_PREFIX = "daily/"
"""The prefix of the journal streams of daily challenges. A day's stream is named by this and its date."""
SECRET_BYTES = 32
_SEED_BYTES = 6
_PROOF_BYTES = 12


class _Event(Struct, frozen=True, array_like=True):
    pass


class Opened(_Event, tag="opened", frozen=True):
    """The event that gives a date the secret from which its daily challenges' seeds follow. Future dates have none to
    leak.
    """

    secret: bytes
    versions: dict[str, int] = {}
    """By game, the version of its rules for the whole day, so that an update cannot change a board's game."""


class Began(_Event, tag="began", frozen=True):
    match: str
    game: str
    player: Player


class Scored(_Event, tag="scored", frozen=True):
    match: str
    score: int


class GivenBack(_Event, tag="given_back", frozen=True):
    match: str


Event = Opened | Began | Scored | GivenBack


class Day:
    def __init__(self, date: str, stored: Iterable[bytes] = ()) -> None:
        self.date = date
        self.running: dict[str, Began] = {}
        self.scores: defaultdict[str, Scores] = defaultdict(Scores)
        """The best scores in this date's daily challenges, by game."""
        self.summarised = False
        """Whether the store has summaries of this date's daily boards as they now are."""
        self._secret = b""
        self._versions: dict[str, int] = {}
        self._used: Counter[tuple[str, str]] = Counter()
        for data in stored:
            self.apply(codec.convert(codec.unpack(data), Event))  # type: ignore[arg-type]

    @property
    def is_open(self) -> bool:
        """Whether this date's daily challenges have their secret yet. The first player who asks for a try causes it to
        be made.
        """
        return bool(self._secret)

    def apply(self, event: Event) -> None:
        match event:
            case Opened(secret, versions) if not self.is_open:
                self._secret, self._versions = secret, versions
            case Began(match, game, player):
                self.running[match] = event
                self._used[game, player.id] += 1
            case Scored(match, score) if began := self.running.pop(match, None):
                self.scores[began.game].add(began.player, score, match)
                self.summarised = False
            case GivenBack(match) if began := self.running.pop(match, None):
                self._used[began.game, began.player.id] -= 1

    def summaries(self) -> dict[str, Summary]:
        """The summaries of this date's daily boards, for each game that has a score."""
        return {game: summary for game, scores in self.scores.items() if (summary := scores.summary()).ids}

    def seed(self, game: str) -> int:
        return int.from_bytes(self._sign(f"seed {game}")[:_SEED_BYTES], "big")

    def version(self, game: str) -> int:
        """The version of a game's rules for this date. A date that names none was opened when there was only one."""
        return self._versions.get(game, 1)

    def tries_left(self, game: str, player_id: str) -> int:
        return max(0, TRIES - self._used[game, player_id])

    def has_finished(self, game: str, player_id: str) -> bool:
        """Whether the player has used their daily tries, and so has nothing to gain from seeing how others played the
        seed.
        """
        playing = any(began.player.id == player_id and began.game == game for began in self.running.values())
        return not playing and not self.tries_left(game, player_id)

    def key(self, player_id: str) -> str:
        """The key that a player shows to the web routes, which know nothing of log-ins, to open today's replays."""
        return f"{player_id}-{self._sign(f'key {player_id}')[:_PROOF_BYTES].hex()}" if self.is_open else ""

    def owner_of(self, key: str) -> str | None:
        player_id = key.partition("-")[0]
        return player_id if self.is_open and key.isascii() and hmac.compare_digest(key, self.key(player_id)) else None

    def _sign(self, purpose: str) -> bytes:
        return hmac.digest(self._secret, purpose.encode(), "sha256")
