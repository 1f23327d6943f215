"""Choosing a game, to play alone or against a bot."""

from functools import partial

from deadheat_client.bots import SKILLS
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.app import App
from deadheat_client.window.match.solo import SoloScreen
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.screens.bot_match import FIRST_SKILL, BotMatchScreen
from deadheat_client.window.screens.guide import GuideScreen
from deadheat_client.window.toolkit.ui import BODY, Ui


class ChooseScreen(Screen):
    """A card for each game. Pressing one starts it."""

    def __init__(self, app: App, note: str = "Pick a game") -> None:
        super().__init__(app)
        self.note = note

    def start(self, game: str) -> None:
        raise NotImplementedError

    def draw_games(self, ui: Ui, area: Rect) -> None:
        for game, column in zip(VIEWS, columns(area, len(VIEWS)), strict=True):
            view, box = VIEWS[game], column.move_to(height=column.height - 60)
            ui.card(box, game, partial(self.start, game), view.accent, priority=1)
            games.draw_picture(ui, (box.x + 10, box.y + 10, box.width - 20, 226), game)
            ui.text(games.title(game).upper(), (box.x + 20, box.y + 266), theme.LARGE, view.accent, bold=True)
            ui.icon(icons.PLAY, (box.right - 34, box.y + 266), 13, view.accent)
            words = Rect(box.x + 20, box.y + 292, box.width - 40, 52)
            below = ui.paragraph(view.guide.tagline, words, theme.SMALL, theme.TEXT) + 6
            words = words.move_to(y=below, height=box.bottom - below - 6)
            ui.paragraph(games.controls(game, self.app.profile), words, theme.SMALL)
            guide = partial(self._open_guide, game)
            ui.button((box.x, box.bottom + 12, box.width, 48), "How to play", guide, key=f"guide {game}", size=19)

    def _open_guide(self, game: str) -> None:
        self.app.push(GuideScreen(self.app, game))


class ChooseSoloScreen(ChooseScreen):
    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.page("Play solo", self.back, self.note, theme.CYAN)
        self.draw_games(ui, BODY.move_to(height=492, y=BODY.y + 76))
        for game, box in zip(VIEWS, columns(BODY.move_to(height=56), len(VIEWS)), strict=True):
            best = self.app.profile.best(game)
            if best is None:
                ui.text("No best yet: set one", box.center, colour=theme.MUTED, anchor="center")
            else:
                ui.text(f"Best {best:,}", box.center, theme.LARGE, theme.GOLD, "center", bold=True, glow=True)

    def start(self, game: str) -> None:
        self.app.push(SoloScreen(self.app, game))


class ChooseBotScreen(ChooseScreen):
    _skill = FIRST_SKILL

    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.page("Play a bot", self.back, self.note)
        skills = {skill: skill.title() for skill in SKILLS}
        box = Rect(BODY.centerx - 280, BODY.y, 560, 56)
        ui.caption("Bot's skill", (box.x - 20, box.centery), anchor="midright")
        ui.choice(box, "skill", skills, self._skill, partial(setattr, self, "_skill"), theme.GREEN)
        self.draw_games(ui, BODY.move_to(height=492, y=BODY.y + 76))

    def start(self, game: str) -> None:
        self.app.push(BotMatchScreen(self.app, game, self._skill))
