"""Watching one match, a room or whatever is best, with no log-in. TV mode is this, left to run by itself."""

from collections import deque
from functools import partial

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.models.match.live import LiveMatchModel
from deadheat_client.presentation.models.match.rematch import tally
from deadheat_client.presentation.models.match.result import ResultModel
from deadheat_client.presentation.models.model import App
from deadheat_client.presentation.models.watching.intermission import IntermissionModel
from deadheat_client.presentation.models.watching.replays import OpenReplayModel
from deadheat_client.presentation.wording import sentence
from deadheat_protocol.names import clean_code

RESULT_MS = 8000
"""How long a result stays up before the best live match, or TV mode's intermission, takes its place."""

_POLL_MS = 700
_TV_BUTTONS_MS = 4000


class SpectateModel(LiveMatchModel):
    """With no `match`, it shows the `intermission`."""

    waiting_for = "Joining the match"

    def __init__(
        self, app: App, address: Address, match: str | None = None, room: str | None = None, tv: bool = False
    ) -> None:
        code = room and clean_code(room)
        super().__init__(app, app.platform.connect(address, None), address)
        self.tv = tv
        self._only = None if tv else match
        """The one match to watch, if it is not to move on from it."""
        self._room = Feed.of(self, f"room {code}", address, partial(routes.room, code), _POLL_MS) if code else None
        self._live = Feed.of(self, "the live matches", address, routes.live, _POLL_MS)
        self.intermission = IntermissionModel(self, address, code, self._room)
        # A match stays listed for a moment after its end, and one that cannot be shown stays to its end.
        self._seen: deque[str] = deque(maxlen=32)
        self._reported_at = self._stirred_at = 0.0
        if tv:
            self.sound.mute_this_window()
        if match:
            self._watch(match)

    @property
    def line(self) -> str:
        room = self._room and self._room.value
        return tally(room) if room else "" if self._only else "The next match follows by itself"

    def stir(self, now_ms: float) -> None:
        """Someone has moved the pointer or pressed a key."""
        self._stirred_at = now_ms

    def unattended(self, now_ms: float) -> bool:
        """Whether to show the invitation in place of the buttons."""
        return self.tv and now_ms - self._stirred_at > _TV_BUTTONS_MS

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        if self._only or self not in self.app.models or (self.match and not self.report):
            return
        resting = self.report is not None and now_ms - self._reported_at < RESULT_MS
        if self.report and self.tv and not resting:
            self._drop()
        if self.tv or not self.report:
            self.intermission.update(now_ms)
        (self._room or self._live).update(now_ms)
        upcoming = next((match for match in self._candidates() if match not in self._seen), None)
        if upcoming and self.on_top and (self._room or not resting):
            self._watch(upcoming)

    def reported(self, report: ResultModel, now_ms: float) -> None:
        self._reported_at = now_ms
        self.intermission.feature(report.result.game)

    def give_up(self, reason: str) -> None:
        if not self._only:
            # It may be tried again, in case only the link was at fault.
            if self.match and self.match.phase == "lost" and self.match.begin:
                self._seen.pop()
            self._drop()
            return
        self.close()
        detail = f"{sentence(reason).rstrip('.')}. If it has ended, it has a replay."
        replay = self.opener(OpenReplayModel, match=self._only, address=self.address)
        self.app.push(Confirm(self.app, "This match cannot be watched live", detail, "Open the replay", replay, "Back"))

    def closed(self) -> None:
        super().closed()
        self.online.close()
        if self.tv:
            self.sound.follow_profile()

    def _candidates(self) -> list[str]:
        if self._room:
            return [self._room.value.match] if self._room.value and self._room.value.match else []
        return [match.match for match in self._live.value.matches] if self._live.value else []

    def _watch(self, match_id: str) -> None:
        self._seen.append(match_id)
        self._live.reload()
        with self.online.session() as session:
            session.watch(match_id, self.platform.now_ms())
            match = session.match
        self.follow(match)

    def _drop(self) -> None:
        with self.online.session() as session:
            session.dismiss_match()
        if self._room:
            self._room.reload()
        self.follow(None)
