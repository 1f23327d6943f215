"""What is at the bottom of the stack."""

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.games import game_thumbnail
from deadheat_client.browser.start import InsetModel, PageMenuModel
from deadheat_client.browser.widgets import accent, button, card, columns, muted, row
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.models.menu import GameCard
from deadheat_client.presentation.models.model import Model
from deadheat_client.presentation.models.rename import RenameModel
from deadheat_client.presentation.models.settings import SettingsModel
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol import CATALOG


def player_buttons(model: Model) -> Element:
    """The player's name and the settings. A link leads past the menu, so the screens that links open have these."""
    return row(
        button(f"Playing as {model.app.name}", model.opener(RenameModel), colour=theme.MAGENTA, icon=icons.PERSON),
        button("Settings", model.opener(SettingsModel)),
    )


@layout.register
def menu(model: PageMenuModel, now_ms: float) -> Element:
    logo = html("span", "DEAD", style=accent(theme.CYAN)), " ", html("span", "HEAT", style=accent(theme.MAGENTA))
    return html(
        "main.screen.menu",
        html("h1", logo),
        muted(model.motto),
        columns(
            button(*model.join, colour=theme.GREEN, icon=icons.SIGNAL, primary=True),
            button(*model.play_bot, colour=theme.GOLD, icon=icons.BOT),
            button(*model.play_solo, icon=icons.TARGET),
            button(*model.progress, icon=icons.BARS),
            least_rem=12,
        ),
        columns(map(_game_card, model.games), least_rem=14),
        player_buttons(model),
        row(button(*model.rules), button("Home page", model.back)),
        tabindex=-1,
    )


@layout.register
def inset(model: InsetModel, now_ms: float) -> Element:
    return html(".screen", button(*model.watch, icon=icons.PLAY))


def _game_card(game: GameCard) -> Element:
    title = html("b.tinted", CATALOG[game.game].title.upper())
    caption = html(".row.spread", title, html("span.muted", game.note))
    return card(game.open, game_thumbnail(game.game), caption, colour=VIEWS[game.game].accent)
