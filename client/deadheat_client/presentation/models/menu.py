"""The main menu."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import NamedTuple

from deadheat_client.presentation.models.choose import ChooseBotModel, ChooseSoloModel
from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.guide import GuideModel
from deadheat_client.presentation.models.host import host
from deadheat_client.presentation.models.join import JoinModel
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.progress import ProgressModel
from deadheat_client.presentation.models.rename import RenameModel
from deadheat_client.presentation.models.settings import SettingsModel
from deadheat_client.presentation.models.watching.replays import ReplaysModel
from deadheat_client.presentation.views import VIEWS


class GameCard(NamedTuple):
    game: str
    note: str
    open: Callable[[], None]


class MenuModel(Model):
    motto = "The same clicks. The same result. On any connection."

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.play_bot = Action("Play a bot", self.opener(ChooseBotModel))
        self.play_solo = Action("Play solo", self.opener(ChooseSoloModel))
        self.join = Action("Join a server", self.opener(JoinModel))
        self.host = Action("Host on LAN", partial(host, app))
        self.progress = Action("Progress", self.opener(ProgressModel))
        self.rules = Action("Rules", self.opener(GuideModel))
        self.replays = Action("Replays", self.opener(ReplaysModel))
        self.settings = Action("Settings", self.opener(SettingsModel))
        self.quit = Action("Quit", app.quit)

    @property
    def rename(self) -> Action:
        return Action(f"Playing as {self.app.name}", self.opener(RenameModel))

    def entered(self) -> None:
        days = self.platform.history.streak().days_on(date.today())
        self.progress = Action("Progress" + f" · {days}-day streak" * (days > 1), self.opener(ProgressModel))

    @property
    def games(self) -> list[GameCard]:
        bests = {game: self.profile.best(game) for game in VIEWS}
        return [
            GameCard(game, "How to play" if best is None else f"Best {best:,}", self.opener(GuideModel, game))
            for game, best in bests.items()
        ]

    def back(self) -> None:
        self.app.push(Confirm(self.app, "Quit Dead Heat?", "Your bests and settings are saved.", "Quit", self.app.quit))
