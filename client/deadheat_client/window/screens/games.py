"""How the menus name and picture a game."""

from collections.abc import Callable

from deadheat_client.bots import make_bot
from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Box
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.views.view import Scene
from deadheat_client.profile import Profile
from deadheat_client.window.keys import key_label, scancodes
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_protocol import CATALOG, Move, Setup, Verdict

_MOST_KEYS_LISTED = 4
_PICTURE_AFTER_HITS = 9
_PICTURE_LATEST_MS = 20_000
_PICTURE_DELAY_MS = 110


def title(game: str) -> str:
    """A server may know games that this client does not."""
    return CATALOG[game].title if game in CATALOG else game


def draw_tabs(ui: Ui, game: str, on_change: Callable[[str], object]) -> None:
    """A choice of game, beside a page's heading."""
    box = BODY.right - 620, 32, 620, theme.CONTROL_HEIGHT
    ui.choice(box, "game", {each: title(each) for each in VIEWS}, game, on_change, VIEWS[game].accent)


def controls(game: str, profile: Profile) -> str:
    """The guide's sentence, and the player's own keys if they are few enough to list."""
    view = VIEWS[game]
    labels = [key_label(scancode) for scancode in scancodes(view, profile).values()]
    if not 0 < len(labels) <= _MOST_KEYS_LISTED:
        return view.guide.controls
    return f"{view.guide.controls} {'Key' if len(labels) == 1 else 'Keys'}: {', '.join(labels)}."


def draw_picture(stage: Stage, box: Box, game: str) -> None:
    stage.painter.layer(stage.rect(box), picture, game)


def picture(painter: Painter, game: str) -> None:
    """The game's own view of a bot that has just scored."""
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
