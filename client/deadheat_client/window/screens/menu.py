"""The main menu."""

from collections.abc import Callable
from functools import partial

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.dialogs import Confirm
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.screens.choose import ChooseBotScreen, ChooseSoloScreen
from deadheat_client.window.screens.guide import GuideScreen
from deadheat_client.window.screens.host import host
from deadheat_client.window.screens.join import JoinScreen
from deadheat_client.window.screens.rename import RenameDialog
from deadheat_client.window.screens.settings import SettingsScreen
from deadheat_client.window.toolkit.ui import BODY, OnPress, Ui
from deadheat_client.window.watching.replays import ReplaysScreen

_TITLE_Y = 96


class MenuScreen(Screen):
    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.backdrop()
        _draw_title(ui)
        for game, box in zip(VIEWS, columns((BODY.x, 222, BODY.width, 256), len(VIEWS)), strict=True):
            self._draw_game(ui, box, game)
        bot, solo, join, lan = columns((BODY.x, 506, BODY.width, 84), 4)
        large = partial(ui.button, size=25)
        large(bot, "Play a bot", self._opens(ChooseBotScreen), colour=theme.GREEN, icon=icons.BOT, primary=True)
        large(solo, "Play solo", self._opens(ChooseSoloScreen), icon=icons.TARGET)
        large(join, "Join a server", self._opens(JoinScreen), colour=theme.MAGENTA, icon=icons.PERSON)
        large(lan, "Host on LAN", partial(host, self.app), colour=theme.GOLD, icon=icons.SIGNAL)
        small = columns((BODY.x, 618, BODY.width, theme.CONTROL_HEIGHT), 8)
        plain = partial(ui.button, colour=theme.MUTED, size=19)
        plain(small[0].through(small[3]), f"Playing as {self.app.name}", self._opens(RenameDialog), key="name")
        plain(small[4], "Rules", self._opens(GuideScreen))
        plain(small[5], "Replays", self._opens(ReplaysScreen))
        plain(small[6], "Settings", self._opens(SettingsScreen))
        plain(small[7], "Quit", self.app.quit)

    def back(self) -> None:
        self.app.push(Confirm(self.app, "Quit Dead Heat?", "Your bests and settings are saved.", "Quit", self.app.quit))

    def _opens(self, screen: Callable[..., Screen], *arguments: str) -> OnPress:
        return lambda: self.app.push(screen(self.app, *arguments))

    def _draw_game(self, ui: Ui, box: Rect, game: str) -> None:
        accent, best = VIEWS[game].accent, self.app.profile.best(game)
        ui.card(box, game, self._opens(GuideScreen, game), accent)
        games.draw_picture(ui, (box.x + 10, box.y + 10, box.width - 20, box.height - 66), game)
        note = "How to play" if best is None else f"Best {best:,}"
        noted = ui.text(note, (box.right - 18, box.bottom - 28), theme.SMALL, theme.MUTED, "midright")
        room = noted.x - box.x - 24
        ui.text(games.title(game).upper(), (box.x + 18, box.bottom - 29), 24, accent, bold=True, max_width=room)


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
    ui.text("The same clicks. The same result. On any connection.", (middle, 184), colour=theme.MUTED, anchor="center")
