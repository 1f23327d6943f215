"""Playing a bot. It needs no server, and starts at once."""

import secrets

from deadheat_client.presentation.match.local import YOU, LocalMatch
from deadheat_client.presentation.screens.match.ending import EndingMatchModel
from deadheat_client.presentation.screens.match.rematch import all_time, series_score
from deadheat_client.presentation.screens.match.result import ResultModel
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.ui.controls import Action
from deadheat_protocol import CATALOG
from deadheat_protocol.language import tr
from deadheat_protocol.match.results import Player
from deadheat_protocol.text import figures

FIRST_SKILL = "easy"


def bot_name(skill: str) -> str:
    return f"{skill.title()} Bot"


class BotMatchModel(EndingMatchModel):
    def __init__(self, app: App, game: str, skill: str) -> None:
        super().__init__(app)
        self.game, self.skill = game, skill
        self._places: list[tuple[int | None, ...]] = []
        self.match = self._fresh()
        self.show(self.match)

    @property
    def line(self) -> str:
        won, drawn, lost = (self._places.count(places) for places in ((1, 2), (1, 1), (2, 1)))
        record = self.report.record if self.report else None
        return figures.joined(series_score(won, drawn, lost), all_time(record))

    @property
    def next_action(self) -> Action:
        return Action("rematch", tr("Rematch"), self._rematch, "primary")

    def update(self, now_ms: float) -> None:
        self.match.advance(now_ms)
        if self.match.ended and not self.report:
            self.end(self.match.ended, YOU, None, now_ms)
        super().update(now_ms)

    def reported(self, report: ResultModel, now_ms: float) -> None:
        self._places.append(tuple(player.place for player in report.result.players))

    def quit_warning(self) -> str | None:
        return tr("You are in a match, which would be lost.") if self.at_stake else None

    def forfeit(self) -> None:
        now_ms = self.platform.now_ms()
        if self.match.time(now_ms) <= 0:
            self.close()
        else:
            self.match.forfeit(now_ms)

    def _rematch(self) -> None:
        self.match = self._fresh()
        self.start(self.match)

    def _fresh(self) -> LocalMatch:
        you, bot = self.local_player, Player(self.skill, bot_name(self.skill), True)
        seed, limit_ms = secrets.randbits(53), self.platform.match_limit_ms
        return LocalMatch(CATALOG[self.game], (you, bot), self.skill, seed, limit_ms, self.platform.now_ms())
