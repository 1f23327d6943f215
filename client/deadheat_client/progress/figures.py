"""What the history adds up to: the record against a rival, and how the player's figures have moved."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise

from msgspec import Struct

from deadheat_client.progress.played import Played
from deadheat_protocol.features.progress import BOT_PREFIX

MOST_POINTS = 60


class Tally(Struct, frozen=True):
    won: int = 0
    drawn: int = 0
    lost: int = 0


class Trend(Struct, frozen=True):
    """A figure over time. In a long history each point is the mean of several games."""

    points: tuple[float, ...]
    first_day: date
    last_day: date


def tally_against(history: Iterable[Played], game: str, rival: str) -> Tally:
    outcomes = Counter(played.outcome for played in history if played.rival == rival and played.game == game)
    return Tally(outcomes["won"], outcomes["drawn"], outcomes["lost"])


def bot_tallies(history: Iterable[Played], game: str) -> dict[str, Tally]:
    """The player's record against each bot, by the bot's name, the most played first."""
    duels: dict[str, list[Played]] = {}
    for played in history:
        if played.game == game and played.rival and played.rival.startswith(BOT_PREFIX):
            duels.setdefault(played.rival, []).append(played)
    rivals = sorted(duels, key=lambda rival: -len(duels[rival]))
    return {rival.removeprefix(BOT_PREFIX): tally_against(duels[rival], game, rival) for rival in rivals}


def score_trend(games: Sequence[Played]) -> Trend | None:
    return _trend([(played, played.score) for played in games])


def timing_trend(games: Sequence[Played]) -> Trend | None:
    return _trend([(played, played.mean_ms) for played in games if played.mean_ms is not None])


def accuracy_trend(games: Sequence[Played]) -> Trend | None:
    """The player's accuracy over time, in per cent."""
    return _trend([(played, 100 * played.hits / played.attempts) for played in games if played.attempts])


def _trend(figures: Sequence[tuple[Played, float]]) -> Trend | None:
    if not figures:
        return None
    count = min(MOST_POINTS, len(figures))
    edges = [len(figures) * index // count for index in range(count + 1)]
    points = tuple(sum(figure for _, figure in figures[start:end]) / (end - start) for start, end in pairwise(edges))
    return Trend(points, figures[0][0].day, figures[-1][0].day)
