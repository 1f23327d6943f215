"""The main menu."""

from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.menu import GameCard, MenuModel
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.ui import BODY, Ui

_TITLE_Y = 96


class MenuScreen(Screen[MenuModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        menu = self.model
        ui.backdrop()
        _draw_title(ui)
        ui.text(menu.motto, (BODY.centerx, 184), colour=theme.MUTED, anchor="center")
        for card, box in zip(menu.games, columns((BODY.x, 222, BODY.width, 256), len(VIEWS)), strict=True):
            _draw_game(ui, box, card)
        bot, solo, join, lan = columns((BODY.x, 506, BODY.width, 84), 4)
        ui.button(bot, *menu.play_bot, colour=theme.GREEN, icon=icons.BOT, primary=True, size=25)
        ui.button(solo, *menu.play_solo, icon=icons.TARGET, size=25)
        ui.button(join, *menu.join, colour=theme.MAGENTA, icon=icons.PERSON, size=25)
        ui.button(lan, *menu.host, colour=theme.GOLD, icon=icons.SIGNAL, size=25)
        small = columns((BODY.x, 618, BODY.width, theme.CONTROL_HEIGHT), 10, 8)
        ui.button(small[0].through(small[2]), *menu.rename, colour=theme.MUTED, size=19, key="name")
        ui.button(small[3].through(small[5]), *menu.progress, icon=icons.BARS, size=19, key="Progress")
        for box, action in zip(small[6:], (menu.rules, menu.replays, menu.settings, menu.quit), strict=True):
            ui.button(box, *action, colour=theme.MUTED, size=19)


def _draw_game(ui: Ui, box: Rect, card: GameCard) -> None:
    accent = VIEWS[card.game].accent
    ui.card(box, card.game, card.open, accent)
    games.draw_picture(ui, (box.x + 10, box.y + 10, box.width - 20, box.height - 66), card.game)
    noted = ui.text(card.note, (box.right - 18, box.bottom - 28), theme.SMALL, theme.MUTED, "midright")
    room = noted.x - box.x - 24
    ui.text(wording.title(card.game).upper(), (box.x + 18, box.bottom - 29), 24, accent, bold=True, max_width=room)


def _draw_title(ui: Ui) -> None:
    """Two runners reach the line between the two words together."""
    middle = theme.STAGE[0] / 2
    for side, word, colour in ((-1, "DEAD", theme.CYAN), (1, "HEAT", theme.MAGENTA)):
        ui.text(word, (middle + side * 170, _TITLE_Y), 112, colour, "center", bold=True, glow=True)
        for streak in range(12):
            near = middle + side * (384 + 17 * streak)
            fade = theme.mix(colour, theme.BLACK, 0.2 + streak / 14)
            ui.stroke([(near, _TITLE_Y), (near + side * (14 - streak), _TITLE_Y)], fade, 4)
        ui.glow((middle + side * 356, _TITLE_Y), 60, colour, 0.7)
        ui.seat(side > 0, (middle + side * 356, _TITLE_Y), 17)
    for square in range(0, 3 * 13, 2):
        cell = middle - 12 + 8 * (square % 3), _TITLE_Y - 52 + 8 * (square // 3), 8, 8
        ui.fill(cell, theme.TEXT)
