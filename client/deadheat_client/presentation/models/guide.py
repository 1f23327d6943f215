"""How to play each game."""

from collections.abc import Sequence

from deadheat_client.presentation.models.controls import controls_of
from deadheat_client.presentation.models.match.bot import FIRST_SKILL, BotMatchModel
from deadheat_client.presentation.models.match.solo import SoloModel
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.views import VIEWS


class GuideModel(Model):
    title = "How to play"

    def __init__(self, app: App, game: str | None = None, *, offer_play: bool = True) -> None:
        super().__init__(app)
        self.game = game or next(iter(VIEWS))
        self.offers_play = offer_play

    @property
    def tagline(self) -> str:
        return VIEWS[self.game].guide.tagline

    @property
    def controls(self) -> str:
        return controls_of(VIEWS[self.game], self.platform)

    @property
    def sections(self) -> dict[str, Sequence[str]]:
        guide = VIEWS[self.game].guide
        return {"Solo": guide.solo, "Versus": guide.versus, "Tips": guide.tips}

    @property
    def play_bot(self) -> Action:
        return Action("Play a bot", self.opener(BotMatchModel, self.game, FIRST_SKILL))

    @property
    def play_solo(self) -> Action:
        return Action("Play solo", self.opener(SoloModel, self.game))

    def set_game(self, game: str) -> None:
        self.game = game
