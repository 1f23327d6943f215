"""The main menu, which is at the bottom of the stack."""

from datetime import date
from functools import partial

from deadheat_client.address import Address
from deadheat_client.links import Destination
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.choose import ChooseBotModel, best_note
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.games import game_card
from deadheat_client.presentation.screens.guide import GuideModel
from deadheat_client.presentation.screens.host import host
from deadheat_client.presentation.screens.join import JoinModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.people import own_name
from deadheat_client.presentation.screens.progress import ProgressModel
from deadheat_client.presentation.screens.settings import settings_action
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel, ReplaysModel
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Picture, Row, muted
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.language import tr, trn
from deadheat_protocol.names import printable
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import isolated

_LOGO = 1160, 130


class MenuModel(Model):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._streak_days = 0

    def layout(self, now_ms: float) -> Screen:
        cards = (game_card(game, self.opener(SoloModel, game), best_note(self.app, game)) for game in VIEWS)
        streak = trn("{count}-day streak", "{count}-day streak", self._streak_days) if self._streak_days > 1 else ""
        rest = (
            own_name(self),
            Action("progress", figures.joined(tr("Progress"), streak), self.opener(ProgressModel), icon=icons.BARS),
            Action("guide", tr("How to play"), self.opener(GuideModel)),
            bool(self.platform.desktop) and Action("replays", tr("Replays"), self.opener(ReplaysModel)),
            settings_action(self),
            Action("quit", tr("Quit"), self.app.quit, "back")
            if self.platform.desktop
            else Action("home", tr("Home page"), self.back, "back"),
        )
        return Page(
            "",
            None,
            Picture("Dead Heat", _draw_logo, (820, _LOGO[1])),
            muted(tr("The same clicks. The same result. On any connection.")),
            Row(self._ways_to_play()),
            Columns(cards, least_em=13),
            Row(rest, small=True),
        )

    def entered(self) -> None:
        self._streak_days = self.platform.history.streak().days_on(date.today())

    def back(self) -> None:
        if web := self.platform.web:
            web.leave("/")
        else:
            detail = tr("Your bests and settings are saved.")
            self.app.push(Confirm(self.app, tr("Quit Dead Heat?"), detail, tr("Quit"), self.app.quit))

    def _ways_to_play(self) -> list[Action]:
        """The first is the primary one: the server that the player came from or last joined, or else a bot."""
        ways = [Action("play_bot", tr("Play a bot"), self.opener(ChooseBotModel), icon=icons.BOT)]
        if web := self.platform.web:
            online = partial(go_to, self.app, web.server, Destination("play"))
            ways.insert(0, Action("play_online", tr("Play online"), online, icon=icons.SIGNAL))
        else:
            ways.append(Action("join", tr("Join a server"), self.opener(JoinModel), icon=icons.PERSON))
            ways.append(Action("host", tr("Host on LAN"), partial(host, self.app), icon=icons.SIGNAL))
            if name := printable(self.profile.saved.last_server_name):
                label = tr("Play on {server}", server=isolated(name))
                ways.insert(0, Action("last_server", label, self._join_last, icon=icons.PLAY))
        return [ways[0].in_role("primary"), *ways[1:]]

    def _join_last(self) -> None:
        self.app.push(model := JoinModel(self.app, self.profile.recent_servers[0]))
        model.join(model.typed)


class InsetModel(Model):
    """A picture within one of the server's pages: a match's replay, or else the best live match. It starts silent."""

    def __init__(self, app: App, server: Address, match: str | None, at_ms: int | None = None) -> None:
        super().__init__(app)
        self.sound.mute_this_window()
        if match:
            self.open_match, self._label = (
                self.opener(OpenReplayModel, match=match, address=server, at_ms=at_ms),
                tr("Watch the replay"),
            )
        else:
            self.open_match, self._label = self.opener(SpectateModel, server, inset=True), tr("Watch")

    def layout(self, now_ms: float) -> Screen:
        return Page("", None, actions=Action("watch", self._label, self.open_match, icon=icons.PLAY))

    def back(self) -> None:
        """An inset has no screen to go back to."""

    def closed(self) -> None:
        self.sound.follow_profile()


def _draw_logo(stage: Stage, box: Rect) -> None:
    """Two runners reach the line between the two words together."""
    middle, y = box.center
    for side, word, colour in ((-1, "DEAD", theme.CYAN), (1, "HEAT", theme.MAGENTA)):
        stage.text(word, (middle + side * 170, y), 112, colour, "center", bold=True, glow=True)
        for streak in range(12 if box.width >= _LOGO[0] else 0):
            near = middle + side * (384 + 17 * streak)
            fade = theme.mix(colour, theme.BLACK, 0.2 + streak / 14)
            stage.stroke([(near, y), (near + side * (14 - streak), y)], fade, 4)
        stage.seat(side > 0, (middle + side * 356, y), 17)
    for square in range(0, 3 * 13, 2):
        stage.fill((middle - 12 + 8 * (square % 3), y - 52 + 8 * (square // 3), 8, 8), theme.TEXT)
