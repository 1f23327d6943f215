"""The organiser's rarer controls: bots, TV mode, removing a player, having a match played again, and cancelling."""

from collections.abc import Callable, Iterator
from functools import partial

from deadheat_client import links
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.people import people_list
from deadheat_client.presentation.screens.sharing import SharedLink
from deadheat_client.presentation.screens.tournaments.boards import names_of, this_round
from deadheat_client.presentation.screens.tournaments.participation import Participation
from deadheat_client.presentation.ui.controls import Action, Choice, Slider
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Stack, muted, section
from deadheat_protocol.bots import SKILLS
from deadheat_protocol.features.tournaments import Tournament
from deadheat_protocol.language import tr, tr_later, trn
from deadheat_protocol.text.people import Name, skill_name
from deadheat_protocol.text.results import isolated

_MOST_NAMED = 3


class OrganiserModel(Model):
    def __init__(self, app: App, part: Participation, show_tv: Callable[[], None]) -> None:
        super().__init__(app)
        assert part.tournament
        self.skill, self.bot_count = "medium", 1
        self._part, self._open_tv = part, show_tv
        self._tournament: Tournament = part.tournament
        self._tv_link = SharedLink(self, part.visit.address, lambda shared: links.tv(shared, tournament=part.code))

    def layout(self, now_ms: float) -> Screen:
        tournament, names, skills = (
            self._tournament,
            names_of(self._tournament),
            {each: skill_name(each) for each in SKILLS},
        )
        add = trn("Add {count} bot", "Add {count} bots", self.bot_count)
        bots = tournament.takes_entries and section(
            tr("Add bots"),
            Choice("skill", tr("Bot's skill"), skills, self.skill, self.set_skill),
            Slider("bot_count", tr("How many"), self.bot_count, range(1, 17), self.set_bot_count),
            Action("add_bots", add, self._add_bots, "primary", icon=icons.BOT),
            muted(tr("The server plays them, so they stay if you go.")),
        )
        tv = section(
            tr("On a projector"),
            Action("tv", tr("TV mode here"), self._show_tv, icon=icons.EYE),
            self._tv_link.url and muted(tr("Or, in its browser, open {link}", link=self._tv_link.url)),
        )
        matches = [*self._matches(names)]
        players = [names[standing.id] for standing in tournament.standings if standing.attendance != "removed"]
        question = (
            tr("Cancel the tournament?"),
            tr("It ends now, and repeats no more. This cannot be undone.")
            if tournament.repeat and not tournament.successor
            else tr("It ends now, with no winner. This cannot be undone."),
            tr("Cancel it"),
        )
        call_off = partial(self._confirm, *question, self._part.order("cancel"))
        body = Columns(
            Stack(
                bots,
                tv,
                Action("cancel_tournament", tr("Cancel the tournament"), call_off, "dangerous", icon=icons.CROSS),
            ),
            bool(matches) and section(tr("Have a match played again"), matches),
            bool(players) and section(tr("Remove a player"), people_list(players, self.remove, "remove")),
            least_em=17,
        )
        return Page(tr("Organise"), self.back, body, colour=theme.GOLD)

    def _matches(self, names: dict[str, Name]) -> Iterator[Action]:
        """A button for the latest match of each fixture in this round."""
        for fixture in this_round(self._tournament):
            if match := fixture.live or next(reversed(fixture.matches), None):
                players = [isolated(names[player]) for player in fixture.players if player in names]
                label = " – ".join(players) if len(players) == 2 else ", ".join(players[:_MOST_NAMED])
                if len(players) > _MOST_NAMED:
                    label = tr("{names} and {count} more", names=label, count=len(players) - _MOST_NAMED)
                detail = (
                    tr_later("{match}: it stops now.")
                    if fixture.live
                    else tr_later("{match}: its last result will not count.")
                )
                question = tr("Play it again?"), tr(detail, match=label), tr("Play again")
                ask = partial(self._confirm, *question, self._part.order("play_again", match))
                yield Action("play_again", label, ask, subject=match)

    def set_skill(self, skill: str) -> None:
        self.skill = skill

    def set_bot_count(self, count: int) -> None:
        self.bot_count = count

    def remove(self, player: str) -> None:
        if name := names_of(self._tournament).get(player):
            detail = tr("They play no more in this tournament, and cannot enter it again.")
            self._confirm(
                tr("Remove {name}?", name=isolated(name)), detail, tr("Remove"), self._part.order("remove", player)
            )

    def update(self, now_ms: float) -> None:
        self._tv_link.update(now_ms)
        self._tournament = self._part.tournament or self._tournament
        if self._tournament.over:
            self.close()

    def _add_bots(self) -> None:
        self._part.order("add_bots", self.skill, self.bot_count)()
        self.close()

    def _show_tv(self) -> None:
        # This screen closes when the tournament ends, and would take the podium with it.
        self.close()
        self._open_tv()

    def _confirm(self, title: str, detail: str, yes: str, order: Callable[[], None]) -> None:
        self.app.push(Confirm(self.app, title, detail, yes, order, tr("No")))
