"""Each game as a bot plays it, for the menus: as a still picture, and as a run to watch."""

from functools import lru_cache
from itertools import count
from typing import Any

from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.views.view import Scene
from deadheat_protocol import CATALOG, Move, Setup, Verdict
from deadheat_protocol.bots import make_bot
from deadheat_protocol.match.timeline import Timeline

_PICTURE_AFTER_HITS = 9
_PICTURE_LATEST_MS = 20_000
_PICTURE_DELAY_MS = 110


def game_picture(painter: Painter, game: str) -> None:
    """The game's own view of a bot that has just scored. Draw it as a layer."""
    rules, bot = CATALOG[game], make_bot(game, "hard", seed=1)
    state, at_ms = rules.start(Setup(rules.version, seed=1, seats=1)), 1
    verdicts: list[Verdict] = []
    while sum(bool(verdict.hit) for verdict in verdicts) < _PICTURE_AFTER_HITS and at_ms < _PICTURE_LATEST_MS:
        step = rules.advance(state, at_ms)
        action, next_ms = bot.think(rules.world(step.state), at_ms)
        if action is not None:
            verdicts += step.verdicts
            step = rules.apply(step.state, [Move(at_ms, 0, len(verdicts), action)])
        verdicts += step.verdicts
        state, played_ms, at_ms = step.state, at_ms, next_ms
    now_ms = played_ms + _PICTURE_DELAY_MS
    scene = Scene(rules.advance(state, now_ms).state, verdicts[-1:], now_ms, seat=0, reduced_flashing=True)
    # Drawn large and shrunk, since a view is not laid out for a thumbnail.
    width = max(painter.area.width, 800)
    height = width * painter.area.height // painter.area.width
    painter.scaled(painter.area, width, height, lambda large: VIEWS[game].paint(large, large.area, scene))


@lru_cache(maxsize=4)
def bot_run(game: str, length_ms: int) -> Timeline[Any, Any]:
    """A good bot's solo game, of which any moment up to `length_ms` can be visited."""
    rules, bot = CATALOG[game], make_bot(game, "hard", seed=1)
    timeline, at_ms = Timeline(rules, Setup(rules.version, seed=1, seats=1), keep_ms=length_ms), 1
    numbers = count()
    while at_ms < length_ms:
        if at_ms - timeline.sealed.at_ms > 500:
            timeline.seal(at_ms - 1)
        action, next_ms = bot.think(rules.world(timeline.at(at_ms).state), at_ms)
        if action is not None:
            timeline.add(Move(at_ms, 0, next(numbers), action))
        at_ms = next_ms
    return timeline
