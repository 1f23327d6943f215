"""A match on a server, with what ghosts add to it: races, runs, and "Beat my run"."""

from functools import partial

from deadheat_client import links
from deadheat_client.presentation import theme
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.screens.ghosts.actions import race_action, run_record
from deadheat_client.presentation.screens.ghosts.asking import status_of
from deadheat_client.presentation.screens.ghosts.race import recorded
from deadheat_client.presentation.screens.match.result import ResultModel
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.offer import OfferModel
from deadheat_client.presentation.screens.sharing import SharedLink
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action
from deadheat_protocol.features.ghosts import Race, RaceGhost, Racing, SendingRun, SendRun, ShareGhost, ghost_seats
from deadheat_protocol.language import tr
from deadheat_protocol.match.results import Player
from deadheat_protocol.text import figures, ghosts
from deadheat_protocol.text.people import listed
from deadheat_protocol.text.results import game_title, isolated


class _OfferInRace(OfferModel):
    declined = False

    def back(self) -> None:
        self.declined = True
        super().back()


class GhostVersusModel(VersusModel):
    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app, visit.online, visit.address)
        self.visit = visit
        self._own_link: SharedLink | None = None
        self._offer: _OfferInRace | None = None

    @property
    def race(self) -> Race | None:
        racing = self.visit.latest(Racing)
        return racing.race if racing and self.match and racing.match == self.match.id else None

    @property
    def receiver(self) -> Player | None:
        """Whom this match is for, if it is a run."""
        sending = self.visit.latest(SendingRun)
        return sending.to if sending and self.match and sending.match == self.match.id else None

    @property
    def line(self) -> str:
        if race := self.race:
            record = run_record(self.visit, race.ghost.player.id) if race.answers_run else ""
            queued = tr("You keep your place in the queue") if self.visit.now.status.queued else ""
            in_runs = record and tr("In runs: {record}", record=record)
            return figures.joined(recorded(race), ghosts.attempt(race.attempt), in_runs, queued)
        if (receiver := self.receiver) is None:
            return "" if self._is_race else super().line
        if self._own_link is None:
            return tr("The run was not played to its end, so it was not sent.")
        return tr("Your run is sent to {name}. You will hear how they do.", name=_named(receiver))

    @property
    def next_action(self) -> Action | None:
        if (race := self.race) and race.answers_run:
            return self._send(race.ghost.player, race.ghost.game, tr("Send a run back"))
        if race:
            return self._again(race).in_role("primary")
        if (receiver := self.receiver) and self.report:
            again = self._send(receiver, self.report.result.game, tr("Try again"))
            return Action("done", tr("Done"), self.leave, "primary") if self._own_link else again
        return super().next_action

    @property
    def more_actions(self) -> list[Action | None]:
        link = self._own_link if status_of(self.visit).allowed else None
        share = Action("beat_my_run", tr("Beat my run"), self._copy_run if link.url else None) if link else None
        if race := self.race:
            return [self._again(race) if race.answers_run else None, share]
        if self.receiver or self._is_race or self.report is None:
            return [share]
        return [*super().more_actions, race_action(self, self.address, self.report.result), share]

    def caption(self, frame: Frame) -> str:
        if race := self.race:
            enlarged = tr("Large dot for both") if race.enlarged else ""
            return figures.joined(recorded(race), ghosts.attempt(race.attempt), tr("unrated"), enlarged)
        if receiver := self.receiver:
            return figures.joined(tr("A run for {name}", name=_named(receiver)), tr("unrated"))
        return super().caption(frame)

    def reported(self, report: ResultModel, now_ms: float) -> None:
        super().reported(report, now_ms)
        self._own_link = None
        if report.seat is not None and report.seat in ghost_seats(report.result):
            make = partial(links.race, match_id=report.result.match, seat=report.seat)
            self._own_link = SharedLink(self, self.address, make)

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        if self._own_link and self.report:
            self._own_link.update(now_ms)
        if self in self.app.models:
            self._show_offer()

    def _show_offer(self) -> None:
        """Show an offer from the queue over a race, since the player has kept their place."""
        offer, shown = self.visit.now.status.offer, self._offer
        if offer is None and shown:
            self._offer = None
            if shown in self.app.models:
                shown.close()
        elif offer and self._is_race and not (shown and (shown.declined or shown in self.app.models)):
            self._offer = _OfferInRace(self.app, self.visit, offer)
            self.app.push(self._offer)

    @property
    def _is_race(self) -> bool:
        """Whether the match has a ghost. This is known even after a restart or a reload, when `race` is not."""
        if self.report:
            return self.report.result.raced is not None
        return bool(self.match and self.match.begin and any(player.ghost for player in self.match.begin.players))

    def _again(self, race: Race) -> Action:
        again = RaceGhost(race.ghost.match, race.ghost.seat)
        return Action("race_again", tr("Race again"), partial(self.visit.request, again))

    def _send(self, player: Player, game: str, label: str) -> Action:
        return Action("send_run", label, partial(self.visit.request, SendRun(player.id, game)), "primary")

    def _copy_run(self) -> None:
        if self.report is None or self.report.seat is None or self._own_link is None:
            return
        result = self.report.result
        self.visit.request(ShareGhost(result.match))
        score, game = result.players[self.report.seat].score, game_title(result.game)
        boast = tr("I scored {score} in {game}. Beat my run:", score=score, game=game)
        self.platform.copy(f"{boast}\n{self._own_link.url}")
        self.app.toast(tr("Copied. Paste it into a chat."), theme.GREEN)


def _named(player: Player) -> str:
    return isolated(listed([player])[0])
