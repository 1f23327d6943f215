"""Choosing a game, to play alone or against a bot."""

from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.choose import ChooseBotModel, ChooseModel, ChooseSoloModel
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.ui import BODY, Ui

_GAMES = BODY.move_to(height=492, y=BODY.y + 76)


class ChooseSoloScreen(Screen[ChooseSoloModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, model.note, theme.CYAN)
        _draw_games(ui, model)
        for game, box in zip(VIEWS, columns(BODY.move_to(height=56), len(VIEWS)), strict=True):
            if best := model.best(game):
                ui.text(
                    best,
                    box.center,
                    theme.LARGE if ui.width(best, theme.LARGE) < box.width else 19,
                    theme.GOLD,
                    "center",
                    bold=True,
                    glow=True,
                )
            else:
                ui.text(model.no_best, box.center, colour=theme.MUTED, anchor="center")


class ChooseBotScreen(Screen[ChooseBotModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model, box = self.model, Rect(BODY.centerx - 280, BODY.y, 560, 56)
        ui.page(model.title, model.back, model.note)
        ui.caption("Bot's skill", (box.x - 20, box.centery), anchor="midright")
        ui.choice(box, "skill", model.skills, model.skill, model.set_skill, theme.GREEN)
        _draw_games(ui, model)


def _draw_games(ui: Ui, model: ChooseModel) -> None:
    for choice, column in zip(model.games, columns(_GAMES, len(VIEWS)), strict=True):
        game, accent, box = choice.game, VIEWS[choice.game].accent, column.move_to(height=column.height - 60)
        ui.card(box, game, choice.start, accent, priority=1)
        games.draw_picture(ui, (box.x + 10, box.y + 10, box.width - 20, 226), game)
        ui.text(wording.title(game).upper(), (box.x + 20, box.y + 266), theme.LARGE, accent, bold=True)
        ui.icon(icons.PLAY, (box.right - 34, box.y + 266), 13, accent)
        words = Rect(box.x + 20, box.y + 292, box.width - 40, 52)
        below = ui.paragraph(choice.tagline, words, theme.SMALL, theme.TEXT) + 6
        ui.paragraph(choice.controls, words.move_to(y=below, height=box.bottom - below - 6), theme.SMALL)
        below_card = columns((box.x, box.bottom + 12, box.width, 48), 2 if choice.timed else 1, 8)
        if choice.timed:
            ui.button(below_card[0], *choice.timed, colour=accent, key=f"timed {game}", size=19)
        ui.button(below_card[-1], *choice.guide, key=f"guide {game}", size=19)
