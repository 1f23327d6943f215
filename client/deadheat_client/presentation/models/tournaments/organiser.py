"""The organiser's rarer controls: bots, TV mode, removing a player, having a match played again, and cancelling."""

from collections.abc import Callable
from functools import partial

from deadheat_client import links
from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.sharing import SharedLink
from deadheat_client.presentation.models.tournaments.boards import names_of, this_round
from deadheat_client.presentation.models.tournaments.participation import Participation
from deadheat_client.presentation.models.watching.spectate import SpectateModel
from deadheat_client.presentation.wording import Name, counted
from deadheat_protocol.bots import SKILLS
from deadheat_protocol.features.tournaments import Tournament
from deadheat_protocol.text.tournament_words import fixture_name


class OrganiserModel(Model):
    title = "Organise"
    players_heading, no_players = "Remove a player", "Nobody has entered yet."
    matches_heading, no_matches = "Have a match played again", "The matches of the current round are listed here."
    bots_heading, bots_note = "Add bots", "The server plays them, so they stay if you go."
    bot_counts = range(1, 17)
    tv_heading = "On a projector"

    def __init__(self, app: App, part: Participation) -> None:
        super().__init__(app)
        assert part.tournament
        self.skills = {skill: skill.title() for skill in SKILLS}
        self.skill, self.bot_count = "medium", 1
        self._part = part
        self._tournament: Tournament = part.tournament
        self._tv_link = SharedLink(self, part.visit.address, lambda shared: links.tv(shared, tournament=part.code))
        self.tv = Action("TV mode here", self._show_tv)

    @property
    def tv_note(self) -> str:
        return f"Or, in its browser, open {self._tv_link.url}" if self._tv_link.url else ""

    @property
    def players(self) -> list[Name]:
        names = names_of(self._tournament)
        return [names[standing.id] for standing in self._tournament.standings if standing.attendance != "removed"]

    @property
    def matches(self) -> list[Action]:
        """The latest match of each fixture in this round."""
        tournament, names, actions = self._tournament, names_of(self._tournament), []
        for fixture in this_round(tournament):
            if match := fixture.live or next(reversed(fixture.matches), None):
                label = fixture_name(tournament, fixture)
                if tournament.format == "knockout":
                    label = " v ".join(str(names[player]) for player in fixture.players if player in names)
                detail = f"{label}: " + ("it stops now." if fixture.live else "its last result will not count.")
                order = self._part.order("play_again", match)
                actions.append(Action(label, partial(self._confirm, "Play it again?", detail, "Play again", order)))
        return actions

    @property
    def add_bots(self) -> Action:
        return Action(
            f"Add {counted(self.bot_count, 'bot')}", self._add_bots if self._tournament.takes_entries else None
        )

    @property
    def cancel(self) -> Action:
        question = "Cancel the tournament?", "It ends now, with no winner. This cannot be undone.", "Cancel it"
        return Action("Cancel the tournament", partial(self._confirm, *question, self._part.order("cancel")))

    def set_skill(self, skill: str) -> None:
        self.skill = skill

    def set_bot_count(self, count: int) -> None:
        self.bot_count = count

    def remove(self, player: str) -> None:
        if name := names_of(self._tournament).get(player):
            detail = "They play no more in this tournament, and cannot enter it again."
            self._confirm(f"Remove {name}?", detail, "Remove", self._part.order("remove", player))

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
        self.app.push(SpectateModel(self.app, self._part.visit.address, tv=True, tournament=self._part.code))

    def _confirm(self, title: str, detail: str, yes: str, order: Callable[[], None]) -> None:
        self.app.push(Confirm(self.app, title, detail, yes, order, "No"))
