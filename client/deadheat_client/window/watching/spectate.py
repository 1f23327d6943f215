"""Watching one match, a room or whatever is best, with no log-in. TV mode is this, left to run by itself."""

from collections import deque

import pygame

from deadheat_client.address import Address
from deadheat_client.clock import local_ms
from deadheat_client.net.api import Api
from deadheat_client.net.thread import NetworkThread
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import Confirm, draw_wait, sentence
from deadheat_client.window.feed import Feed
from deadheat_client.window.match.live import LiveMatchScreen
from deadheat_client.window.match.rematch import tally
from deadheat_client.window.match.report import Report
from deadheat_client.window.toolkit.ui import Ui
from deadheat_client.window.watching.intermission import Intermission
from deadheat_client.window.watching.replays import OpenReplayScreen
from deadheat_protocol.names import clean_code

RESULT_MS = 8000
"""How long a result stays up before the best live match, or TV mode's intermission, takes its place."""

_POLL_MS = 700
_TV_BUTTONS_MS = 4000


class SpectateScreen(LiveMatchScreen):
    def __init__(
        self, app: App, address: Address, match: str | None = None, room: str | None = None, tv: bool = False
    ) -> None:
        code = room and clean_code(room)
        super().__init__(app, NetworkThread(address, None), address)
        self._tv = tv
        self._only = None if tv else match
        """The one match to watch, if the screen is not to move on from it."""
        api = Api(address)
        self._room = Feed(self, lambda: api.room(code), _POLL_MS) if code else None
        self._live = Feed(self, api.live, _POLL_MS)
        self._intermission = Intermission(self, address, code, self._room)
        # A match stays listed for a moment after its end, and one that cannot be shown stays to its end.
        self._seen: deque[str] = deque(maxlen=32)
        self._reported_at = self._stirred_at = 0.0
        if tv:
            app.sound.mute_this_window()
        if match:
            self._watch(match)

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        if self._only or self not in self.app.screens or (self.match and not self.report):
            return
        resting = self.report is not None and now_ms - self._reported_at < RESULT_MS
        if self.report and self._tv and not resting:
            self._drop()
        if self._tv or not self.report:
            self._intermission.update(now_ms)
        (self._room or self._live).update(now_ms)
        upcoming = next((match for match in self._candidates() if match not in self._seen), None)
        if upcoming and self.on_top and (self._room or not resting):
            self._watch(upcoming)

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        if event.type in (pygame.MOUSEMOTION, pygame.KEYDOWN):
            self._stirred_at = now_ms
        return super().handle(event, now_ms)

    def reported(self, report: Report, now_ms: float) -> None:
        self._reported_at = now_ms
        self._intermission.feature(report.result.game)

    def give_up(self, reason: str) -> None:
        if not self._only:
            # It may be tried again, in case only the link was at fault.
            if self.match and self.match.phase == "lost" and self.match.begin:
                self._seen.pop()
            self._drop()
            return
        app, address, match = self.app, self.address, self._only
        self.close()
        detail = f"{sentence(reason).rstrip('.')}. If it has ended, it has a replay."
        app.push(
            Confirm(
                app,
                "This match cannot be watched live",
                detail,
                "Open the replay",
                lambda: app.push(OpenReplayScreen(app, match=match, address=address)),
                "Back",
            )
        )

    def closed(self) -> None:
        super().closed()
        self.online.close()
        if self._tv:
            self.app.sound.follow_profile()

    def draw_waiting(self, ui: Ui, now_ms: float) -> None:
        room = self._room and self._room.value
        if self.report:
            self.report.draw(ui, tally(room) if room else "" if self._only else "The next match follows by itself")
            if self._tv:
                ui.text(self._intermission.invitation, (640, 664), theme.LARGE, theme.GREEN, "center", max_width=1168)
            else:
                self.report.draw_buttons(ui, self.back)
        elif self.match:
            draw_wait(ui, "Joining the match", self.back, now_ms)
        else:
            self._intermission.draw(ui, now_ms)
            if not self._unattended(now_ms):
                self.footer_button(ui, ui.window, 0, "Leave", icons.LEFT, self.back)

    def draw_controls(self, ui: Ui, footer: Rect, frame: Frame, now_ms: float) -> None:
        if self._unattended(now_ms):
            at = footer.x + 16, footer.centery
            ui.text(self._intermission.invitation, at, theme.SMALL, theme.GREEN, max_width=footer.width / 2 - 170)
        else:
            super().draw_controls(ui, footer, frame, now_ms)

    def _unattended(self, now_ms: float) -> bool:
        return self._tv and now_ms - self._stirred_at > _TV_BUTTONS_MS

    def _candidates(self) -> list[str]:
        if self._room:
            return [self._room.value.match] if self._room.value and self._room.value.match else []
        return [match.match for match in self._live.value.matches] if self._live.value else []

    def _watch(self, match_id: str) -> None:
        self._seen.append(match_id)
        self._live.reload()
        with self.online.session() as session:
            session.watch(match_id, local_ms())
            match = session.match
        self.follow(match)

    def _drop(self) -> None:
        with self.online.session() as session:
            session.dismiss_match()
        if self._room:
            self._room.reload()
        self.follow(None)
