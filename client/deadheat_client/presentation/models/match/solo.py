"""One player, no server."""

from functools import partial

from deadheat_client.presentation import wording
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.match.sources import SoloSource
from deadheat_client.presentation.models.controls import controls_of
from deadheat_client.presentation.models.match.game_over import GameOver, figures_of
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.presentation.models.match.review import review_and_keep
from deadheat_client.presentation.models.match.share import invitation, share_action
from deadheat_client.presentation.models.model import Action, App
from deadheat_client.presentation.models.watching.replays import OpenReplayModel
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.views import VIEWS
from deadheat_client.progress.pace import Pace
from deadheat_client.progress.played import Mode
from deadheat_protocol import CATALOG
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.match.results import Player

# Time to get a hand back to the mouse or the keys.
RESUME_MS = 2000
# The last miss plays out before the score covers it.
LINGER_MS = 900


def best_name(game: str, *, timed: bool) -> str:
    """What a profile keeps a best under."""
    return f"{game}-timed" if timed else game


class SoloModel(MatchModel):
    hint = "Esc or P pauses · M mutes"

    def __init__(self, app: App, game: str, *, timed: bool = False) -> None:
        super().__init__(app)
        self._rules = CATALOG[game]
        self._timed_ms = traits_of(game).timed_ms
        self.timed = timed and self._timed_ms > 0
        self.lengths = {False: "Endless", True: f"{self._timed_ms // 1000} seconds"} if self._timed_ms else {}
        """The choices for `timed`, in a game that has them."""
        self.over: GameOver | None = None
        self.pace: Pace | None = None
        self._fanfare_due, self._over_from_ms, self._replay = False, 0.0, ""
        self._link = invitation(self, game)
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

    @property
    def controls(self) -> str:
        return controls_of(VIEWS[self._rules.id], self.platform)

    @property
    def replay(self) -> Action:
        return Action("Replay", self.opener(OpenReplayModel, match=self._replay) if self._replay else None)

    @property
    def share(self) -> Action:
        assert self.over is not None
        heading = f"{self._rules.title}, {self.lengths[self.timed].lower() if self.lengths else 'solo'}"
        standing = wording.counted(self.over.score, "point") + ", a personal best" * self.over.is_best
        return share_action(self, heading, standing, self.over.review, self._link)

    def set_timed(self, timed: bool) -> None:
        """Before the game has started."""
        self.timed = timed
        self.solo = self._fresh()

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
        if self.over and self._link:
            self._link.update(now_ms)
        if self.over and self._fanfare_due and now_ms >= self._over_from_ms:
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
        hud.draw_solo_header(stage, box, frame, self.pace, ("Personal best", self.profile.best(self._best_name)))

    @property
    def _mode(self) -> Mode:
        return "timed" if self.timed else "solo"

    @property
    def _best_name(self) -> str:
        return best_name(self._rules.id, timed=self.timed)

    def _fresh(self) -> SoloSource:
        game, you = self._rules.id, Player(self.profile.player_id, self.app.name, False)
        solo = SoloSource(self._rules, you, limit_ms=self._timed_ms if self.timed else 0)
        notes = self.platform.history.notes(game, self._mode)
        # A best from before runs were recorded has no course to chase.
        whose = "your best" if notes.best_score >= (self.profile.best(self._best_name) or 0) else "a past run"
        self.pace = Pace(whose, notes.best_series) if notes.best_series else None
        self.show(solo)
        self.frame = solo.frame(self.platform.now_ms())
        return solo

    def _finish(self, shown_from: float) -> None:
        """However a game ends, its score can be a personal best."""
        if self.over or not self.solo.started:
            return
        ended, profile = self.solo.finish(self.platform.now_ms()), self.profile
        (placing,), (form,), before = ended.result.players, ended.forms, profile.best(self._best_name)
        review = review_and_keep(self.platform.history, ended.result, 0, form, self._mode, self.solo.verdicts)
        self._replay = ended.result.match if placing.moves and ended.replay else ""
        if self._replay:
            profile.save_replay(self._replay, ended.replay)
        if is_best := placing.score > (before or 0):
            profile.record_best(self._best_name, placing.score)
        comparison = f"{'Before this, your' if is_best else 'Your'} personal best: {before:,}" if before else ""
        figures = figures_of(self._rules.id, form, self.solo.timeline.sealed.state)
        title = "NEW PERSONAL BEST" if is_best else "GAME OVER"
        self.over = GameOver(title, is_best, placing.score, comparison, figures, review)
        self._fanfare_due, self._over_from_ms = True, shown_from
