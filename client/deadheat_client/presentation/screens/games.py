"""What several screens show of the games: their pictures, their controls and a choice between them."""

from collections.abc import Callable

from deadheat_client.presentation import icons, keys, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.picture import game_picture
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.ui.controls import Card, Choice, Run
from deadheat_client.presentation.ui.widgets import Child, Line, Picture, Symbol, Text
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.views.view import AnyView
from deadheat_protocol.language import tr
from deadheat_protocol.text.results import game_title


def controls_of(view: AnyView, app: App) -> str:
    """How a game is controlled: by touch, or in the player's own keys."""
    bound = keys.bound(view, app.platform.profile.preferences.bindings)
    labels = {name: keys.label(scancode, app.platform.key_label) for name, scancode in bound.items()}
    return view.controls(labels, by_touch=app.device.by_touch)


def accent_of(game: str) -> Colour:
    return VIEWS[game].accent if game in VIEWS else theme.MUTED


def game_tabs(game: str, on_change: Callable[[str], object]) -> Choice:
    return Choice("game", tr("Game"), {each: game_title(each) for each in VIEWS}, game, on_change, accent_of(game))


def thumbnail(game: str, height: int = 170) -> Picture:
    def draw(stage: Stage, box: Rect) -> None:
        stage.painter.layer(stage.rect(box), game_picture, game)

    return Picture(tr("A picture of {game}", game=game_title(game)), draw, (320, height))


def game_card(game: str, start: Run, *more: Child) -> Card:
    """A game's picture and title, as a button that starts it."""
    title = Line(Text(game_title(game), "large", accent_of(game)), Symbol(icons.PLAY, accent_of(game)))
    return Card("play", game, start, thumbnail(game), title, more, colour=accent_of(game))
