"""How to play each game: a bot plays it, beside three short lines."""

from deadheat_client.presentation import icons
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.frame import frame_at
from deadheat_client.presentation.match.picture import bot_run
from deadheat_client.presentation.screens.games import controls_of, game_tabs
from deadheat_client.presentation.screens.match.bot import FIRST_SKILL, BotMatchModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Picture, Stack, Text, muted
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.language import tr
from deadheat_protocol.match.results import Player
from deadheat_protocol.text.results import game_title

_DEMO_MS = 15_000


class GuideModel(Model):
    refresh_ms = 1000 / 60

    def __init__(self, app: App, game: str | None = None, *, offer_play: bool = True) -> None:
        super().__init__(app)
        self._offers_play = offer_play
        self.set_game(game or next(iter(VIEWS)))

    def layout(self, now_ms: float) -> Screen:
        view, guide = VIEWS[self.game], VIEWS[self.game].guide
        demo = Picture(tr("A bot playing {game}", game=game_title(self.game)), self._paint, (700, 430), moving=True)
        lines = Stack(
            Text(tr(guide.tagline), "large", view.accent),
            tr(guide.first_rule(2)),
            muted(controls_of(view, self.app)),
        )
        plays = (
            Action(
                "play_bot",
                tr("Play a bot"),
                self.opener(BotMatchModel, self.game, FIRST_SKILL),
                "primary",
                icon=icons.BOT,
            ),
            Action("play_solo", tr("Play solo"), self.opener(SoloModel, self.game), icon=icons.TARGET),
        )
        return Page(
            tr("How to play"),
            self.back,
            game_tabs(self.game, self.set_game),
            Columns(demo, lines, least_em=14, weights=(1.6, 1)),
            actions=self._offers_play and plays,
            colour=view.accent,
        )

    def set_game(self, game: str) -> None:
        self.game, self._began_ms = game, self.platform.now_ms()

    def _paint(self, stage: Stage, box: Rect) -> None:
        now_ms = int(self.platform.now_ms() - self._began_ms) % _DEMO_MS
        frame = frame_at(bot_run(self.game, _DEMO_MS), now_ms, (Player("bot", "", True),), 0)
        scene = frame.scene(None, {}, self.profile.preferences.reduced_flashing)
        frame.view.paint(stage.painter, stage.rect(box), scene)
