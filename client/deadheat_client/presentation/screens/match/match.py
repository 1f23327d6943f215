"""A match on screen. Solo, versus, watching and replay differ only in their source and their actions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from deadheat_client.presentation import icons, keys, theme
from deadheat_client.presentation.geometry import Point, Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.match.sources import PlayedSource, Source
from deadheat_client.presentation.screens.dialogs import Notice, waiting_page
from deadheat_client.presentation.screens.games import controls_of
from deadheat_client.presentation.screens.match.footer import footer_line
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.sound.soundtrack import Soundtrack
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Playfield, Screen
from deadheat_client.presentation.ui.widgets import Panel, Widget
from deadheat_client.presentation.views.view import Press, Share
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr
from deadheat_protocol.match.results import Player
from deadheat_protocol.text import figures

# A server's state has the right types, but only the rules know which values they could have produced.
_IMPOSSIBLE_STATE = (LookupError, ArithmeticError, ValueError, TypeError, MemoryError, RuntimeError, DeadHeatError)


class MatchModel(Model):
    """A screen that shows a match. Positions are the painter's pixels, and times are those of the input itself."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.source: Source | None = None
        self.frame: Frame | None = None
        self._soundtrack = Soundtrack(self.sound)
        self._view_rect = Rect(0, 0, 1, 1)
        self._shown_ms = 0, 0
        """The match times of the last two frames drawn."""
        self._lead_ms = self.app.device.lead_ms
        self._impossible = False

    @property
    def local_player(self) -> Player:
        """The player, for a seat in a game on this computer."""
        return Player(self.profile.player_id, self.app.name, False, input=self.app.device.input)

    @property
    def in_play(self) -> bool:
        """Whether presses go to the game."""
        frame = self.frame
        return frame is not None and frame.seat is not None and frame.running and not frame.over and self.on_top

    @property
    def hover(self) -> Share | None:
        """Where the pointer is in the play area, while the player is in play and it is inside."""
        share = self._share(self.app.pointer) if self.in_play else None
        return share if share and all(0 <= part < 1 for part in share) else None

    @property
    def mute(self) -> Action | None:
        if not self.sound.available:
            return None
        label, colour = (tr("Unmute"), theme.RED) if self.sound.muted else (tr("Mute"), theme.MUTED)
        return Action("mute", label, self.sound.toggle_mute, icon=icons.SPEAKER, colour=colour)

    @property
    def buttons(self) -> list[Action | None]:
        """The small buttons under the game. The first is the way out."""
        return [Action("leave", tr("Leave"), self.back, "back", icon=icons.LEFT), self.mute]

    def caption(self, frame: Frame) -> str:
        """What the footer says while nothing is wrong."""
        if frame.connection is None or not frame.connection.rtt_ms:
            return frame.title
        return figures.joined(frame.title, tr("rated") if frame.connection.rated else tr("unrated"))

    def layout(self, now_ms: float) -> Screen:
        return self.playfield(self.frame) if self.frame else waiting_page("", self.back)

    def playfield(self, frame: Frame, *, footer: Widget | None = None, card: Panel | None = None) -> Playfield:
        is_seated = frame.seat is not None
        return Playfield(
            frame.title,
            controls_of(frame.view, self.app) if is_seated else tr("The match"),
            self.paint,
            moving=self.refresh_ms is not None,
            footer=footer or footer_line(self.buttons, frame, self.caption(frame)),
            card=card,
            takes_moves=is_seated,
            aims=frame.view.aims and self.in_play,
        )

    def show(self, source: Source | None) -> None:
        self._soundtrack.stop()
        self.source, self.frame, self._soundtrack = source, None, Soundtrack(self.sound)
        self._lead_ms = self.app.device.lead_ms
        self.app.redraw()

    def update(self, now_ms: float) -> None:
        had_frame = self.frame is not None
        above = self.app.models[self.app.models.index(self) + 1 :]
        if self.source and all(model.overlay for model in above):
            with self._distrusting():
                self.frame = self.source.frame(now_ms)
                if self.frame:
                    self._soundtrack.follow(self.frame, now_ms)
        else:
            self._soundtrack.stop()
        if self._impossible:
            self._impossible = False
            self.give_up(tr("It holds a state that the rules of its game cannot reach."))
        was_playing, was_moving, self.playing = self.playing, self.refresh_ms is not None, self.in_play
        moving = self.frame is not None and (self.frame.running or self.frame.wait_ms > 0)
        frame_ms = 1000 / self.profile.preferences.frame_cap
        self.refresh_ms = frame_ms if moving else None if self.frame else theme.SPINNER_MS
        if (was_playing, was_moving, had_frame) != (self.playing, self.refresh_ms is not None, self.frame is not None):
            self.app.redraw()
        # In play the lead only falls, or a touch before each click would give a mouse the lead of a finger.
        has_begun = self.frame is not None and self.frame.running and self.frame.now_ms > 0
        self._lead_ms = min(self._lead_ms, self.app.device.lead_ms) if has_begun else self.app.device.lead_ms
        if self.playing and isinstance(self.source, PlayedSource):
            self.source.point(self.hover, now_ms)

    def give_up(self, reason: str) -> None:
        """The match cannot be shown any further."""
        self.close()
        self.app.push(Notice(self.app, tr("The match cannot be shown"), reason))

    def press_at(self, position: Point, at_ms: float) -> bool:
        return self._view_rect.contains(position) and self._press(None, position, at_ms)

    def press_key(self, scancode: int, at_ms: float) -> bool:
        name = next((name for name, bound in self._keys().items() if bound == scancode), None)
        return name is not None and self._press(name, self.app.pointer, at_ms)

    def shortcut(self, key: str, now_ms: float) -> bool:
        if key == "m":
            self.sound.toggle_mute()
        return key == "m"

    def closed(self) -> None:
        self._soundtrack.stop()

    def paint(self, stage: Stage, box: Rect, breathe: Callable[[], None]) -> None:
        """Paint the scoreboard and the game. `breathe` is called between the larger steps."""
        frame, by_touch = self.frame, self.app.device.by_touch
        header, body = hud.split(box, seated=frame is not None and frame.seat is not None)
        stage.fill(header if frame else box, theme.BLACK)
        if frame is None:
            return
        stage.painter.markers, self._view_rect = frame.markers, stage.rect(body)
        labels = {name: keys.label(scancode, self.platform.key_label) for name, scancode in self._keys().items()}
        with self._distrusting():
            drawn = frame.ahead(self._ahead_ms(frame))
            scene = drawn.scene(self.hover, labels, self.profile.preferences.reduced_flashing)
            frame.view.paint(stage.painter, self._view_rect, replace(scene, breathe=breathe, by_touch=by_touch))
            self._shown_ms = self._shown_ms[1], drawn.now_ms
            breathe()
            self.paint_header(stage, header, frame)
            if frame.count:
                hud.draw_countdown(stage, body, frame, frame.view.controls(labels, by_touch=by_touch))
            if frame.connection and frame.connection.reconnecting:
                hud.draw_banner(stage, body, tr("Connection lost. Reconnecting…"), theme.ORANGE)

    def paint_header(self, stage: Stage, box: Rect, frame: Frame) -> None:
        hud.draw_scoreboard(stage, box, frame)

    def _ahead_ms(self, frame: Frame) -> int:
        """How far ahead of the match clock a frame is drawn. Sound, scores and stamps keep the true time."""
        if frame.seat is None or frame.over or not frame.running or not frame.view.may_lead(frame.step.state):
            return 0
        return max(0, self._lead_ms + (self.profile.preferences.tap_offset_ms if frame.view.foreseeable else 0))

    def _keys(self) -> dict[str, int]:
        seated = self.frame is not None and self.frame.seat is not None
        return keys.bound(self.frame.view, self.profile.preferences.bindings) if self.frame and seated else {}

    def _share(self, position: Point | None) -> Share | None:
        frame = self.frame
        return frame.view.share_at(self._view_rect, len(frame.players), position) if frame and position else None

    def _press(self, key: str | None, position: Point | None, at_ms: float) -> bool:
        source, frame = self.source, self.frame
        if not (isinstance(source, PlayedSource) and frame and self.in_play):
            return False
        # A press that was made while a frame was being drawn was aimed at the frame before.
        before_ms, latest_ms = self._shown_ms
        stamp, seen_ms = source.time(at_ms), latest_ms if at_ms >= self.app.shown_ms else before_ms
        device = self.app.device
        device.moved(by_key=key is not None)
        age_ms = device.frame_age_ms(stamp, seen_ms, self._ahead_ms(frame))
        action = frame.view.action(Press(key, self._share(position), age_ms, device.by_touch))
        self.app.guard.moved_ms = at_ms
        if action is not None and stamp > 0:
            source.press(action, at_ms)
        return True

    @contextmanager
    def _distrusting(self) -> Iterator[None]:
        try:
            yield
        except _IMPOSSIBLE_STATE:
            if self.source is None or self.source.trusted:
                raise
            self._impossible = True
            self.show(None)
