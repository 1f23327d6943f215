"""Choosing a game, to play alone or against a bot."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from deadheat_client.presentation.models.controls import controls_of
from deadheat_client.presentation.models.guide import GuideModel
from deadheat_client.presentation.models.match.bot import FIRST_SKILL, BotMatchModel
from deadheat_client.presentation.models.match.solo import SoloModel, best_name
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.bots import SKILLS
from deadheat_protocol.catalog import traits_of


class GameChoice(NamedTuple):
    game: str
    tagline: str
    controls: str
    start: Callable[[], None]
    guide: Action
    timed: Action | None = None


class ChooseModel(Model):
    title: str

    def __init__(self, app: App, note: str = "Pick a game") -> None:
        super().__init__(app)
        self.note = note

    @property
    def games(self) -> list[GameChoice]:
        return [
            GameChoice(
                game,
                view.guide.tagline,
                controls_of(view, self.platform),
                partial(self.start, game),
                Action("How to play", self.opener(GuideModel, game)),
                self.timed(game),
            )
            for game, view in VIEWS.items()
        ]

    def start(self, game: str) -> None:
        raise NotImplementedError

    def timed(self, game: str) -> Action | None:
        """A second way to start the game, against the clock."""
        return None


class ChooseSoloModel(ChooseModel):
    title = "Play solo"
    no_best = "No best yet: set one"

    def best(self, game: str) -> str | None:
        bests = {"Best": self.profile.best(game), "Timed": self.profile.best(best_name(game, timed=True))}
        return " · ".join(f"{label} {score:,}" for label, score in bests.items() if score is not None) or None

    def timed(self, game: str) -> Action | None:
        if not (timed_ms := traits_of(game).timed_ms):
            return None
        return Action(f"Timed: {timed_ms // 1000} s", self.opener(SoloModel, game, timed=True))

    def start(self, game: str) -> None:
        self.app.push(SoloModel(self.app, game))


class ChooseBotModel(ChooseModel):
    title = "Play a bot"
    skill = FIRST_SKILL

    @property
    def skills(self) -> dict[str, str]:
        return {skill: skill.title() for skill in SKILLS}

    def set_skill(self, skill: str) -> None:
        self.skill = skill

    def start(self, game: str) -> None:
        self.app.push(BotMatchModel(self.app, game, self.skill))
