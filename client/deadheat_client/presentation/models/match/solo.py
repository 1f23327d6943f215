"""One player, no server."""

from functools import partial

from msgspec import Struct

from deadheat_client.presentation import wording
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.match.sources import SoloSource
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.presentation.models.model import Action, App
from deadheat_client.presentation.stage import Stage
from deadheat_protocol import CATALOG
from deadheat_protocol.results import Player
from deadheat_protocol.story import Form

# Time to get a hand back to the mouse or the keys.
RESUME_MS = 2000
# The last miss plays out before the score covers it.
LINGER_MS = 900


class GameOver(Struct, frozen=True):
    score: int
    form: Form
    summary: tuple[tuple[str, str], ...]
    best_before: int | None
    shown_from: float

    @property
    def is_best(self) -> bool:
        return self.score > (self.best_before or 0)

    @property
    def title(self) -> str:
        return "NEW PERSONAL BEST" if self.is_best else "GAME OVER"

    @property
    def comparison(self) -> str:
        if not self.best_before:
            return ""
        return f"{'Before this, your' if self.is_best else 'Your'} personal best: {self.best_before:,}"

    @property
    def figures(self) -> list[tuple[str, str]]:
        figures = {"Accuracy": wording.accuracy(self.form), "Timing": wording.timing(self.form)}
        return [*figures.items(), *(figure for figure in self.summary if figure[0] not in figures)]


class SoloModel(MatchModel):
    hint = "Esc or P pauses · M mutes"

    def __init__(self, app: App, game: str) -> None:
        super().__init__(app)
        self._rules = CATALOG[game]
        self.over: GameOver | None = None
        self._fanfare_due = False
        self.solo = self._fresh()
        self.start_game, self.play_again = Action("START GAME", self.start), Action("Play again", self.start)
        self.leave = Action("Leave", self.close)
        self.while_paused = (
            Action("Resume", self.resume),
            Action("End game", partial(self._finish, 0)),
            Action("RESET", self.reset),
            self.leave,
        )

    @property
    def shown_over(self) -> GameOver | None:
        """The end of the game, once it is time to cover the picture with it."""
        return None if self._fanfare_due else self.over

    @property
    def footer(self) -> list[Action]:
        started = self.solo.started and not self.over
        pause, reset = (self.pause, self.reset) if started else (None, None)
        return [Action("Back", self.close), self.mute, Action("Pause", pause), Action("RESET", reset)]

    def start(self) -> None:
        if self.solo.started:
            self.reset()
        now_ms = self.platform.now_ms()
        # A game with drums is counted in. The others begin as the button is pressed.
        state, view = self.solo.timeline.sealed.state, self.solo.frame(now_ms).view
        self.solo.start(now_ms, RESUME_MS if view.beats(state, 0, 1) else 0)

    def reset(self) -> None:
        self._finish(self.platform.now_ms())
        self.over, self._fanfare_due = None, False
        self.solo = self._fresh()

    def pause(self) -> None:
        if self.solo.started and not self.over:
            self.solo.pause(now_ms := self.platform.now_ms())
            # At once, because the next press may come before the next frame.
            self.frame, self.playing = self.solo.frame(now_ms), False

    def resume(self) -> None:
        self.solo.resume(self.platform.now_ms() + RESUME_MS)

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        if self.frame and self.frame.over:
            self._finish(now_ms + LINGER_MS)
        if self.over and self._fanfare_due and now_ms >= self.over.shown_from:
            self._fanfare_due = False
            self.solo.pause(now_ms)
            self.sound.play("win" if self.over.is_best else "draw")
            self.app.redraw()

    def shortcut(self, key: str, now_ms: float) -> bool:
        if key not in ("p", "pause") or self.over:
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

    def looked_away(self) -> None:
        self.pause()

    def closed(self) -> None:
        self._finish(self.platform.now_ms())
        super().closed()

    def paint_header(self, stage: Stage, box: Rect, frame: Frame) -> None:
        hud.draw_solo_header(stage, box, frame, self.profile.best(self._rules.id))

    def _fresh(self) -> SoloSource:
        solo = SoloSource(self._rules, Player("you", self.app.name, False))
        self.show(solo)
        self.frame = solo.frame(self.platform.now_ms())
        return solo

    def _finish(self, shown_from: float) -> None:
        """However a game ends, its score can be a personal best."""
        if self.over or not self.solo.started:
            return
        now, game = self.platform.now_ms(), self._rules.id
        form, frame = self.solo.finish(now), self.solo.frame(now)
        score, summary = frame.scores[0], tuple(frame.view.summary(frame.step.state))
        self.over, self._fanfare_due = GameOver(score, form, summary, self.profile.best(game), shown_from), True
        if self.over.is_best:
            self.profile.record_best(game, score)
