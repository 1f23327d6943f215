"""One tournament, for its players, its organiser and whoever looks in: the boards, and what comes next."""

from collections.abc import Callable
from functools import partial

from deadheat_client import links
from deadheat_client.presentation import theme
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.feed import Feed, Pages
from deadheat_client.presentation.screens.guide import GuideModel
from deadheat_client.presentation.screens.match.result import ResultModel
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.settings import player_row
from deadheat_client.presentation.screens.sharing import SharedLink, open_link
from deadheat_client.presentation.screens.tournaments.board_widgets import board_widget
from deadheat_client.presentation.screens.tournaments.boards import Board, boards_of, this_round
from deadheat_client.presentation.screens.tournaments.organiser import OrganiserModel
from deadheat_client.presentation.screens.tournaments.outlook import Outlook, outlook_for, removed_outlook
from deadheat_client.presentation.screens.tournaments.participation import Participation
from deadheat_client.presentation.screens.watching.director import closest, tournament_route
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_client.presentation.ui.controls import Action, Choice
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Panel, Stack, Text, muted, waiting
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.features.tournament_shape import game_of
from deadheat_protocol.features.tournaments import CALL_MS, Tournament
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures
from deadheat_protocol.text.billing import fixture_of, tournament_billing
from deadheat_protocol.text.tournament_words import badges, summary, table_note, title_of

RESULT_MS = 7000
"""How long a result stays up before the table takes its place."""
READING_MS = 6000
"""How long the table stays up before someone with nothing to play is shown a match."""

_COUNTDOWN_MS = 250


class TournamentModel(Model):
    """A tournament's screen. Until the lobby has sent the `tournament`, `lookup` says why not."""

    refresh_ms = _COUNTDOWN_MS

    def __init__(self, app: App, part: Participation, open_code: Callable[[str], None]) -> None:
        super().__init__(app)
        self._open = open_code
        self.part, self.code, address = part, part.code, part.visit.address
        self.tournament: Tournament | None = None
        self.lookup = Feed.of(self, address, partial(tournament_route, self.code))
        self.boards: list[Board] = []
        self.chosen = 0
        self.pages = Pages(1)
        self.link = SharedLink(self, address, lambda shared: links.tournament(shared, self.code))
        self._shown_ms = 0.0
        self._declined_round = 0
        """A round in which the player stopped watching, and so is shown no more of it unasked."""
        self._on_tv = self._tv_interrupted = False

    @property
    def path(self) -> str:
        return f"/tournaments/{self.code}"

    def layout(self, now_ms: float) -> Screen:
        if (tournament := self.tournament) is None:
            return Page(tr("Tournament"), self.back, self.lookup.instead() or waiting(""), colour=theme.GOLD)
        headline, detail, colour = self.outlook(now_ms)
        outlook = Panel(Text(headline, "large", colour, live=True), detail, colour=colour, centred=True)
        tabs = {index: board.heading for index, board in enumerate(self.boards)}
        heading = (
            Choice("board", tr("Show"), tabs, self.chosen, self.choose) if len(tabs) > 1 else Text(tabs[0], "heading")
        )
        note = table_note(tournament)
        boards = Stack(
            heading,
            board_widget(
                self.board, self.pages.page, lambda player: profile_opener(self, self.part.visit.address, player)
            ),
            self.pages.pager(),
            bool(note) and muted(note),
        )
        invitation = tournament.takes_entries and self.link.invitation(tr("Code"), self.code)
        page_url = links.tournament(self.part.visit.address, self.code)
        entry, control = self.entry, self.control
        return Page(
            title_of(tournament),
            self.back,
            Columns(Stack(outlook, invitation), boards, least_em=15, weights=(1, 2)),
            bool(self.platform.web) and player_row(self),
            actions=(
                entry,
                control and (control.in_role("plain") if entry else control),
                self.part.organising
                and Action("organise", tr("Organise"), self.opener(OrganiserModel, self.part, self._show_tv)),
                self.watch or self.guide,
                self.next_one,
                tournament.over
                and bool(tournament.matches)
                and open_link(self, "results", tr("Replays and CSV"), page_url),
            ),
            note=figures.joined(badges(tournament), summary(tournament)),
            colour=theme.GOLD,
        )

    @property
    def board(self) -> Board:
        return self.boards[self.chosen]

    @property
    def entry(self) -> Action | None:
        """The way in, for someone who is not playing and could be."""
        tournament, standing = self.tournament, self.part.standing
        if standing and standing.alive and standing.attendance == "left":
            return Action("return", tr("Return"), self.part.enter, "primary")
        return (
            Action("enter", tr("Enter"), self.part.enter, "primary")
            if tournament and tournament.takes_entries and not standing and not self._is_barred
            else None
        )

    @property
    def _is_barred(self) -> bool:
        return self.tournament is not None and self.part.visit.your_id in self.tournament.barred

    @property
    def _is_far_off(self) -> bool:
        """Whether the tournament is scheduled for later, so that its entrants may go and do something else."""
        tournament = self.tournament
        if tournament is None or tournament.state != "open" or not tournament.starts_at:
            return False
        return (tournament.next_in_ms or 0) - (self.platform.now_ms() - self.part.heard_ms) > CALL_MS

    @property
    def next_one(self) -> Action | None:
        """The way out of a scheduled tournament that is far off, or on to the successor of one that is over."""
        tournament = self.tournament
        if self._is_far_off and self.part.standing:
            return Action("withdraw", tr("Withdraw"), self.part.leave)
        if tournament and tournament.over and tournament.successor:
            return Action("successor", tr("The next one"), partial(self._open, tournament.successor))
        return None

    @property
    def control(self) -> Action | None:
        """The organiser's main button: Start, Pause or Resume."""
        tournament, order = self.tournament, self.part.order
        if not (tournament and self.part.organising):
            return None
        if tournament.state == "open" and tournament.starts_at:
            enough = sum(standing.attendance == "here" for standing in tournament.standings) >= 2
            question = tr("Start ahead of time?"), tr("Entrants who are not here yet are left out."), tr("Start")
            ask = self.opener(Confirm, *question, order("start"))
            return Action("start_early", tr("Start now"), ask) if enough else None
        if tournament.state == "open":
            return Action("start", tr("Start"), order("start") if len(tournament.standings) >= 2 else None, "primary")
        if tournament.paused:
            return Action("resume", tr("Resume"), order("resume"), "primary")
        return Action("pause", tr("Pause"), order("pause"))

    @property
    def watch(self) -> Action | None:
        match = self.tournament and closest(self.tournament.live, self.tournament)
        return Action("watch", tr("Watch"), partial(self.part.visit.watch, match.match)) if match else None

    @property
    def guide(self) -> Action | None:
        """The guide to the next game, while there is time to read it."""
        tournament = self.tournament
        if tournament is None or tournament.live or not (self.part.playing or self.entry):
            return None
        game = game_of(tournament.games, tournament.round + 1)
        return (
            Action("guide", tr("How to play"), self.opener(GuideModel, game, offer_play=False))
            if game in VIEWS
            else None
        )

    def outlook(self, now_ms: float) -> Outlook:
        if self.tournament is None or self.part.visit.now.phase != "online":
            return Outlook(tr("Reconnecting…"), tr("Your place is kept."))
        if self._is_barred:
            return removed_outlook()
        part = self.part
        return outlook_for(self.tournament, part.standing, now_ms - part.heard_ms, organising=part.organising)

    def choose(self, index: int) -> None:
        self.chosen = index
        self.pages.set_total(self.board.pages)
        self.pages.turn_to(self.board.own_page)

    def match_model(self) -> Model:
        self._tv_interrupted = self._on_tv
        return TournamentMatchModel(self.app, self, self._stop_watching)

    def entered(self) -> None:
        self._shown_ms = self.platform.now_ms()

    def update(self, now_ms: float) -> None:
        self.link.update(now_ms)
        self.part.update()
        if (tournament := self.part.tournament) is None:
            self.lookup.update(now_ms)
            return
        if tournament is not self.tournament:
            self._show(tournament)
        if self.on_top:
            self._on_tv = False
            if self._tv_interrupted:
                self._show_tv()
        if self.on_top and now_ms - self._shown_ms >= READING_MS and self._is_idle(tournament):
            self._shown_ms = now_ms
            if self.watch and self.watch.run:
                self.watch.run()

    def back(self) -> None:
        if self._is_far_off:
            self.close()
        elif self.part.playing:
            detail = tr("Your points are kept. Return with the code {code}.", code=self.code)
            if self.tournament and self.tournament.state == "open":
                detail = tr("Your entry is withdrawn. You can enter again with the code {code}.", code=self.code)
            elif self.tournament and self.tournament.format == "knockout":
                detail = tr("You lose your next tie unless you return in time, with the code {code}.", code=self.code)
            self.app.push(Confirm(self.app, tr("Leave the tournament?"), detail, tr("Leave"), self._leave))
        elif self.part.organising:
            detail = tr("It goes on by itself. Come back to it with the code {code}.", code=self.code)
            self.app.push(Confirm(self.app, tr("Stop organising?"), detail, tr("Leave"), self.close))
        else:
            self.close()

    def quit_warning(self) -> str | None:
        at_stake = self.part.playing and not self._is_far_off
        return tr("You are in a tournament, which will go on without you.") if at_stake else None

    def closed(self) -> None:
        self.part.close()

    def _show(self, tournament: Tournament) -> None:
        before, self.tournament = self.tournament, tournament
        self.boards = boards_of(tournament, self.part.visit.your_id)
        if before is None or (before.state, before.round) != (tournament.state, tournament.round):
            self.choose(0)
        self.pages.set_total(self.board.pages)
        if before and self.part.standing and not before.standing(self.part.visit.your_id):
            # Let a late-comer read that they are in, before they are shown someone else's match.
            self._shown_ms = self.platform.now_ms()
        if before and before.state == "running" and tournament.state == "finished" and self.on_top:
            self.sound.play("win")
        self.app.redraw()

    def _is_idle(self, tournament: Tournament) -> bool:
        """Whether to show a match unasked. The organiser keeps their controls, and a visitor the way in."""
        if self.part.organising or self.entry or tournament.round == self._declined_round:
            return False
        you = self.part.visit.your_id
        return not any(you in f.players and f.state in ("waiting", "live") for f in this_round(tournament))

    def _show_tv(self) -> None:
        self._on_tv, self._tv_interrupted = True, False
        self.app.push(SpectateModel(self.app, self.part.visit.address, tv=True, tournament=self.code))

    def _stop_watching(self) -> None:
        self._declined_round = self.tournament.round if self.tournament else 0

    def _leave(self) -> None:
        self.part.leave()
        self.close()


class TournamentMatchModel(VersusModel):
    """A match that is played or watched from a tournament. Its result leads back to the table."""

    def __init__(self, app: App, tournament: TournamentModel, on_walk_out: Callable[[], None]) -> None:
        visit = tournament.part.visit
        super().__init__(app, visit.online, visit.address)
        self._tournament, self._on_walk_out = tournament, on_walk_out
        self._leaves_ms: float | None = None

    @property
    def line(self) -> str:
        return str(self._tournament.outlook(self.platform.now_ms()))

    def caption(self, frame: Frame) -> str:
        tournament = self._tournament.tournament
        if frame.seat is None and tournament and self.match and (fixture := fixture_of(tournament, self.match.id)):
            return str(tournament_billing(tournament, fixture))
        return super().caption(frame)

    @property
    def next_action(self) -> Action:
        return Action("continue", tr("Continue"), self.leave, "primary")

    def reported(self, report: ResultModel, now_ms: float) -> None:
        super().reported(report, now_ms)
        self._leaves_ms = now_ms + RESULT_MS

    def covered(self) -> None:
        """Stop the result from giving way to the table, since a player who opens the photo finish wants to stay."""
        super().covered()
        self._leaves_ms = None

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        if self.report and self.on_top and self._leaves_ms is not None and now_ms >= self._leaves_ms:
            self.leave()

    def leave(self) -> None:
        if self.report is None:
            self._on_walk_out()
        super().leave()
