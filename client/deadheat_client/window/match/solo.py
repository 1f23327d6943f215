"""One player, no server."""

import pygame
from msgspec import Struct

from deadheat_client.clock import local_ms
from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import foot
from deadheat_client.window.match.screen import MatchScreen
from deadheat_client.window.match.sources import SoloSource
from deadheat_client.window.toolkit.ui import Ui
from deadheat_protocol import CATALOG
from deadheat_protocol.results import Player
from deadheat_protocol.story import Form

# Time to get a hand back to the mouse or the keys.
RESUME_MS = 2000
# The last miss plays out before the score covers it.
LINGER_MS = 900

_LOOKING_AWAY = (pygame.WINDOWFOCUSLOST, pygame.WINDOWMINIMIZED)


class GameOver(Struct, frozen=True):
    score: int
    form: Form
    summary: tuple[tuple[str, str], ...]
    best_before: int | None
    shown_from: float

    @property
    def is_best(self) -> bool:
        return self.score > (self.best_before or 0)


class SoloScreen(MatchScreen):
    def __init__(self, app: App, game: str) -> None:
        super().__init__(app)
        self._rules = CATALOG[game]
        self.over: GameOver | None = None
        self._fanfare_due = False
        self.solo = self._fresh()

    def start(self) -> None:
        if self.solo.started:
            self.reset()
        # A game with drums is counted in. The others begin as the button is pressed.
        state, view = self.solo.timeline.sealed.state, self.solo.frame(local_ms()).view
        self.solo.start(local_ms(), RESUME_MS if view.beats(state, 0, 1) else 0)

    def reset(self) -> None:
        self._finish(local_ms())
        self.over, self._fanfare_due = None, False
        self.solo = self._fresh()

    def pause(self) -> None:
        if self.solo.started and not self.over:
            self.solo.pause(local_ms())
            # At once, because the next press may come before the next frame.
            self.frame, self.playing = self.solo.frame(local_ms()), False

    def resume(self) -> None:
        self.solo.resume(local_ms() + RESUME_MS)

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        if self.frame and self.frame.over:
            self._finish(now_ms + LINGER_MS)
        if self.over and self._fanfare_due and now_ms >= self.over.shown_from:
            self._fanfare_due = False
            self.solo.pause(now_ms)
            self.app.sound.play("win" if self.over.is_best else "draw")
            self.app.redraw()

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        if event.type in _LOOKING_AWAY:
            self.pause()
        return super().handle(event, now_ms)

    def shortcut(self, key: int, now_ms: float) -> bool:
        if key not in (pygame.K_p, pygame.K_PAUSE) or self.over:
            return super().shortcut(key, now_ms)
        (self.resume if self.solo.paused else self.pause)()
        return True

    def back(self) -> None:
        if self.solo.started and not self.solo.paused and not self.over:
            self.pause()
        else:
            self.close()

    def covered(self) -> None:
        self.pause()

    def closed(self) -> None:
        self._finish(local_ms())
        super().closed()

    def draw_header(self, ui: Ui, box: Rect, frame: Frame) -> None:
        at = box.x + 2 * hud.EDGE, box.centery
        ui.text(frame.title.upper(), at, theme.LARGE, frame.view.accent, bold=True, glow=True)
        hud.draw_clock(ui, box, frame)
        if best := self.app.profile.best(self._rules.id):
            at = box.right - 2 * hud.EDGE, box.centery
            drawn = ui.text(f"{best:,}", at, theme.LARGE, theme.GOLD, "midright", bold=True, max_width=240)
            ui.caption("Personal best", (drawn.x - 14, box.centery + 1), anchor="midright")

    def draw_controls(self, ui: Ui, footer: Rect, frame: Frame, now_ms: float) -> None:
        if self.over and not self._fanfare_due:
            self._draw_game_over(ui, self.over)
        elif self.solo.paused:
            self._draw_paused(ui)
        else:
            started = self.solo.started and not self.over
            self.footer_button(ui, footer, 0, "Back", icons.LEFT, self.close)
            self.mute_button(ui, footer, 1)
            self.footer_button(ui, footer, 2, "Pause", icons.PAUSE, self.pause if started else None)
            self.footer_button(ui, footer, 3, "RESET", icons.CROSS, self.reset if started else None)
            at = footer.right - hud.EDGE, footer.centery
            ui.text("Esc or P pauses · M mutes", at, theme.SMALL, theme.MUTED, "midright")
            if not self.solo.started:
                self._draw_start(ui, frame)

    def _fresh(self) -> SoloSource:
        solo = SoloSource(self._rules, Player("you", self.app.name, False))
        self.show(solo)
        self.frame = solo.frame(local_ms())
        return solo

    def _finish(self, shown_from: float) -> None:
        """However a game ends, its score can be a personal best."""
        if self.over or not self.solo.started:
            return
        now, game = local_ms(), self._rules.id
        form, frame = self.solo.finish(now), self.solo.frame(now)
        score, summary = frame.scores[0], tuple(frame.view.summary(frame.step.state))
        self.over, self._fanfare_due = GameOver(score, form, summary, self.app.profile.best(game), shown_from), True
        if self.over.is_best:
            self.app.profile.record_best(game, score)

    def _draw_start(self, ui: Ui, frame: Frame) -> None:
        guide, accent = frame.view.guide, frame.view.accent
        card = Rect.at(ui.window.center, 820, 264)
        ui.panel(card, theme.mix(theme.BLACK, theme.PANEL, 0.5))
        ui.paragraph(guide.tagline, Rect(card.x + 24, card.y + 18, 772, 66), colour=theme.TEXT, centred=True)
        button = Rect.at(card.center, 340, 72)
        ui.button(button, "START GAME", self.start, colour=accent, icon=icons.PLAY, primary=True, size=theme.LARGE)
        ui.paragraph(guide.controls, Rect(card.x + 24, card.bottom - 82, 772, 66), theme.SMALL, centred=True)

    def _draw_paused(self, ui: Ui) -> None:
        resume, finish, reset, leave = columns(foot(ui.dialog(900, 190, "PAUSED")), 4)
        ui.button(resume, "Resume", self.resume, icon=icons.PLAY, primary=True, colour=theme.GREEN)
        ui.button(finish, "End game", lambda: self._finish(0))
        ui.button(reset, "RESET", self.reset, colour=theme.ORANGE)
        ui.button(leave, "Leave", self.close, colour=theme.MUTED)

    def _draw_game_over(self, ui: Ui, over: GameOver) -> None:
        figures = [("Accuracy", wording.accuracy(over.form)), ("Timing", wording.timing(over.form))]
        figures += [figure for figure in over.summary if figure[0] not in dict(figures)]
        a_row = 5 if len(figures) > 8 else len(figures) if len(figures) <= 5 else 4
        lines = [figures[first : first + a_row] for first in range(0, len(figures), a_row)]
        colour = theme.GOLD if over.is_best else theme.CYAN
        inside = ui.dialog(1000, 330 + 76 * len(lines), "NEW PERSONAL BEST" if over.is_best else "GAME OVER", colour)
        ui.text(f"{over.score:,}", (inside.centerx, inside.y + 34), 80, colour, "center", bold=True, glow=True)
        if over.best_before:
            best = f"{'Before this, your' if over.is_best else 'Your'} personal best: {over.best_before:,}"
            ui.text(best, (inside.centerx, inside.y + 104), theme.BODY, theme.MUTED, "center")
        for index, line in enumerate(lines):
            cells = columns(Rect(inside.x, inside.y + 136 + 76 * index, inside.width, 68), len(line), 8)
            for cell, (label, value) in zip(cells, line, strict=True):
                ui.panel(cell)
                ui.caption(label, (cell.centerx, cell.y + 19), anchor="center")
                ui.text(value, (cell.centerx, cell.y + 46), anchor="center", bold=True, max_width=cell.width - 8)
        again, leave = columns(foot(inside).inflate(-300, 0), 2)
        ui.button(again, "Play again", self.start, icon=icons.PLAY, colour=theme.GREEN, primary=True)
        ui.button(leave, "Leave", self.close, colour=theme.MUTED)
