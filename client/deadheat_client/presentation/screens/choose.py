"""Choosing a game, to play alone or against a bot."""

from functools import partial

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.games import game_card
from deadheat_client.presentation.screens.guide import GuideModel
from deadheat_client.presentation.screens.match.bot import FIRST_SKILL, BotMatchModel
from deadheat_client.presentation.screens.match.solo import SoloModel, best_name, has_large_dot
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.ui.controls import Action, Choice
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Row, Stack, Text
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.bots.bot import SKILLS
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import skill_name


class ChooseSoloModel(Model):
    def __init__(self, app: App, note: str = "") -> None:
        super().__init__(app)
        self._note = note

    def layout(self, now_ms: float) -> Screen:
        cards = (game_card(game, self.opener(SoloModel, game), best_note(self.app, game)) for game in VIEWS)
        return Page(tr("Play solo"), self.back, Columns(cards, least_em=14), note=self._note)


class ChooseBotModel(Model):
    def __init__(self, app: App, note: str = "") -> None:
        super().__init__(app)
        self.skill, self._note = FIRST_SKILL, note

    def layout(self, now_ms: float) -> Screen:
        games = (
            Stack(
                game_card(game, partial(self.start, game), tr(view.guide.tagline)),
                Row(Action("guide", tr("How to play"), self.opener(GuideModel, game), subject=game), small=True),
            )
            for game, view in VIEWS.items()
        )
        skills = {skill: skill_name(skill) for skill in SKILLS}
        skill = Choice("skill", tr("Bot's skill"), skills, self.skill, self.set_skill, theme.GREEN)
        return Page(
            tr("Play a bot"), self.back, skill, Columns(games, least_em=14), note=self._note, colour=theme.GREEN
        )

    def set_skill(self, skill: str) -> None:
        self.skill = skill

    def start(self, game: str) -> None:
        self.app.push(BotMatchModel(self.app, game, self.skill))


def best_note(app: App, game: str) -> Text:
    """The player's solo bests in a game, or its tagline until they have one."""
    profile, large_dot = app.platform.profile, has_large_dot(game, app)
    best, timed = (profile.best(best_name(game, timed=timed, large_dot=large_dot)) for timed in (False, True))
    words = figures.joined(
        None if best is None else tr("Best {score}", score=best),
        None if timed is None else tr("Timed {score}", score=timed),
    )
    return Text(words, "muted", theme.GOLD) if words else Text(tr(VIEWS[game].guide.tagline), "muted")
