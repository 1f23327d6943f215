"""One player, no server."""

from functools import partial

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.match.sources import SoloSource
from deadheat_client.presentation.screens.games import controls_of
from deadheat_client.presentation.screens.match.game_over import GameOver, figures_of
from deadheat_client.presentation.screens.match.match import MatchModel
from deadheat_client.presentation.screens.match.review import review_and_keep
from deadheat_client.presentation.screens.match.share import invitation, share_action
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action, Choice
from deadheat_client.presentation.ui.screens import Screen
from deadheat_client.presentation.ui.widgets import Panel, Row, Text, muted
from deadheat_client.progress.pace import Pace
from deadheat_client.progress.played import Mode, variant_name
from deadheat_protocol import CATALOG
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.language import tr, tr_later, trn
from deadheat_protocol.text import figures

RESUME_MS = 2000
"""The countdown before a paused game goes on, to get a hand back to the mouse or the keys."""
LINGER_MS = 900
"""How long a finished game stays on screen before its score, so that the last miss plays out."""


def best_name(game: str, *, timed: bool, large_dot: bool = False) -> str:
    """The name under which a profile keeps a personal best."""
    return variant_name(game, large_dot=large_dot) + ("-timed" if timed else "")


def has_large_dot(game: str, app: App) -> bool:
    """Whether a solo game that began now would have the large dot."""
    return traits_of(game).large_dot_from is not None and app.device.by_touch


class SoloModel(MatchModel):
    def __init__(self, app: App, game: str, *, timed: bool = False) -> None:
        super().__init__(app)
        self._rules = CATALOG[game]
        self._timed_ms = traits_of(game).timed_ms
        self.timed = timed and self._timed_ms > 0
        self.over: GameOver | None = None
        self.pace: Pace | None = None
        self._fanfare_due, self._over_from_ms, self._replay = False, 0.0, ""
        self._link = invitation(self, game)
        self.solo = self._fresh()

    @property
    def shown_over(self) -> GameOver | None:
        """The end of the game, once it is time to cover the picture with it."""
        return None if self._fanfare_due else self.over

    @property
    def buttons(self) -> list[Action | None]:
        pause = self.pause if self.solo.started and not (self.over or self.solo.paused) else None
        back = Action("back", tr("Back"), self.close, "back", icon=icons.LEFT)
        return [back, self.mute, Action("pause", tr("Pause"), pause, icon=icons.PAUSE, colour=theme.MUTED)]

    def layout(self, now_ms: float) -> Screen:
        assert self.frame is not None
        leave = Action("leave", tr("Leave"), self.close, "back")
        if over := self.shown_over:
            again = Action("play_again", tr("Play again"), self.start, "primary", icon=icons.PLAY)
            replay = Action("replay", tr("Replay"), self.opener(OpenReplayModel, match=self._replay), icon=icons.PLAY)
            return over.page(self, (again, leave), (bool(self._replay) and replay, self._share_action(over)))
        view, card = self.frame.view, None
        if not self.solo.started:
            card = Panel(
                Text(self.frame.title, "large", view.accent),
                tr(view.guide.first_rule(1)),
                muted(controls_of(view, self.app)),
                bool(self._timed_ms)
                and Choice("length", tr("Length"), self._lengths, self.timed, self.set_timed, view.accent),
                Action("start", tr("Start"), self.start, "primary", icon=icons.PLAY, colour=view.accent),
                colour=view.accent,
                centred=True,
            )
        elif self.solo.paused and not self.over:
            tips = view.guide.tips
            card = Panel(
                Text(tr("Paused"), "large", theme.CYAN),
                bool(tips) and muted(tr(tips[self.frame.now_ms % len(tips)])),
                Action("resume", tr("Resume"), self.resume, "primary", icon=icons.PLAY),
                Row(
                    Action("end", tr("End game"), partial(self._finish, 0)),
                    Action("reset", tr("Start over"), self.reset),
                    leave,
                ),
                colour=theme.CYAN,
                centred=True,
            )
        return self.playfield(self.frame, card=card)

    @property
    def _lengths(self) -> dict[bool, str]:
        """The choices for `timed`, in a game that has them."""
        return {False: tr("Endless"), True: trn("{count} second", "{count} seconds", self._timed_ms // 1000)}

    def _share_action(self, over: GameOver) -> Action:
        heading = figures.joined(self._rules.title, self._lengths[self.timed] if self._timed_ms else tr("Solo"))
        standing = figures.joined(figures.points(over.score), tr("a personal best") if over.is_best else "")
        return share_action(self, heading, standing, over.review, self._link)

    @property
    def resting_score(self) -> int:
        """The score of a run that is paused or over, and otherwise 0."""
        if self.over:
            return self.over.score
        return self._rules.standings(self.frame.step.state).scores[0] if self.frame and self.solo.paused else 0

    def keep_score(self, score: int) -> None:
        """Count the score of the run that was on screen when the page was reloaded."""
        self.profile.record_best(self._best_name, score)
        self.app.toast(tr("Your last run is kept: {points}", points=figures.points(score)))

    def set_timed(self, timed: bool) -> None:
        """Choose between an endless and a timed game, before it has started."""
        self.timed = timed
        self.solo = self._fresh()

    def start(self) -> None:
        if self.solo.started or self._player != self.local_player:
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
            # Stop taking moves at once, because the next press may come before the next frame.
            self.app.redraw()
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
        hud.draw_solo_header(stage, box, frame, self.pace, (tr("Personal best"), self.profile.best(self._best_name)))

    @property
    def _mode(self) -> Mode:
        return "timed" if self.timed else "solo"

    @property
    def _best_name(self) -> str:
        return best_name(self._rules.id, timed=self.timed, large_dot=self._large_dot)

    def _fresh(self) -> SoloSource:
        self._player = self.local_player
        solo = SoloSource(self._rules, self._player, limit_ms=self._timed_ms if self.timed else 0)
        self._large_dot = solo.timeline.setup.options.large_dot
        notes = self.platform.history.notes(variant_name(self._rules.id, large_dot=self._large_dot), self._mode)
        # A best from before runs were recorded has no course to chase.
        whose = tr("your best") if notes.best_score >= (self.profile.best(self._best_name) or 0) else tr("a past run")
        self.pace = Pace(whose, notes.best_series) if notes.best_series else None
        self.show(solo)
        self.frame = solo.frame(self.platform.now_ms())
        return solo

    def _finish(self, shown_from: float) -> None:
        """End the game and keep its score, which can be a personal best however the game ended."""
        if self.over or not self.solo.started:
            return
        ended, profile = self.solo.finish(self.platform.now_ms()), self.profile
        (placing,), (form,), before = ended.result.players, ended.forms, profile.best(self._best_name)
        review = review_and_keep(self.platform.history, ended.result, 0, form, self._mode, self.solo.verdicts)
        self._replay = ended.result.match if placing.moves and ended.replay else ""
        if self._replay:
            profile.save_replay(self._replay, ended.replay)
        if is_best := placing.score > (before or 0):
            profile.record_best(self._best_name, placing.score, self._replay)
        words = (
            tr_later("Before this, your personal best: {score}") if is_best else tr_later("Your personal best: {score}")
        )
        shown = figures_of(self._rules.id, form, self.solo.timeline.sealed.state)
        title = tr("New personal best") if is_best else tr("Game over")
        self.over = GameOver(title, is_best, placing.score, tr(words, score=before) if before else "", shown, review)
        self._fanfare_due, self._over_from_ms = True, shown_from
