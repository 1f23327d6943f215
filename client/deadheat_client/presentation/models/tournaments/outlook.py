"""What comes next in a tournament, and when: for everyone, and for one player. `age_ms` is the age of the news."""

from math import ceil
from typing import NamedTuple

from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.models.tournaments.boards import between_rounds, finalists, names_of, this_round
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.wording import counted
from deadheat_protocol.features.tournament_shape import game_of
from deadheat_protocol.features.tournaments import Fixture, Standing, Tournament
from deadheat_protocol.text.tournament_words import round_name
from deadheat_protocol.text.wording import ordinal


class Outlook(NamedTuple):
    headline: str
    detail: str
    colour: Colour = theme.CYAN

    def __str__(self) -> str:
        return " · ".join(filter(None, (self.headline, self.detail)))


def minutes(ms: int) -> str:
    return f"{max(1, round(ms / 60_000))} min"


def general_outlook(tournament: Tournament, age_ms: float) -> Outlook:
    if tournament.state == "cancelled":
        return Outlook("Cancelled", "Its table stays as it stood.", theme.ORANGE)
    if tournament.state == "finished":
        names = names_of(tournament)
        winners = [str(names[standing.id]) for standing in tournament.standings if standing.place == 1]
        return Outlook(f"{winners[0]} wins" if len(winners) == 1 else "A dead heat", "", theme.GOLD)
    if tournament.state == "open":
        return Outlook("Open for entries", _start(tournament, age_ms), theme.GREEN)
    if tournament.paused:
        return Outlook("Paused", "The organiser is holding the next matches.", theme.ORANGE)
    if not between_rounds(tournament):
        return Outlook(round_name(tournament, tournament.round), f"About {minutes(tournament.left_ms)} to go.")
    number = min(tournament.round + 1, tournament.rounds)
    game = wording.title(game_of(tournament.games, number))
    return Outlook(round_name(tournament, number), f"{game} {_when(tournament.next_in_ms, age_ms)}.")


def outlook_for(tournament: Tournament, standing: Standing | None, age_ms: float) -> Outlook:
    general = general_outlook(tournament, age_ms)
    if standing is None or tournament.state == "cancelled":
        return general
    place = f"{ordinal(standing.place)} of {len(tournament.standings)}"
    if standing.attendance == "removed":
        return Outlook("You were removed", "You can still watch.", theme.ORANGE)
    if tournament.state == "finished":
        won = standing.place == 1
        return Outlook("You win!" if won else f"You came {place}", "" if won else f"{general.headline}.", theme.GOLD)
    if not standing.alive:
        return Outlook("You are out", f"Stay and watch. {general.headline}: {general.detail}", theme.MUTED)
    if standing.attendance == "left":
        return Outlook("You have left", "Your points are kept, and you can return.", theme.ORANGE)
    if tournament.state == "open":
        return Outlook("You are in", general.detail, theme.GREEN)
    if tournament.paused:
        return general
    unsettled = (f for f in tournament.fixtures if standing.id in f.players and f.state in ("waiting", "live"))
    if fixture := next(unsettled, None):
        return _before(fixture, tournament, standing, age_ms)
    return _between_heats(tournament, standing, general)


def _start(tournament: Tournament, age_ms: float) -> str:
    if tournament.next_in_ms is not None:
        return f"The organiser is away, so it starts {_when(tournament.next_in_ms, age_ms)}."
    length = f"It takes about {minutes(tournament.left_ms)}."
    if tournament.players:
        return f"It starts when {tournament.players} have entered. {length}"
    return f"It starts when the organiser says. {length}"


def _before(fixture: Fixture, tournament: Tournament, standing: Standing, age_ms: float) -> Outlook:
    """A player who is drawn in a heat or a tie that is not over."""
    title = "Third place" if fixture.kind == "third" else round_name(tournament, fixture.round)
    others = [each for each in tournament.standings if each.id in fixture.players and each is not standing]
    if not others:
        return Outlook(title, "You are through. You play when this round is over.", theme.GREEN)
    names, game = names_of(tournament), wording.title(fixture.game)
    against = str(names[others[0].id]) if len(others) == 1 else counted(len(others), "other")
    if tournament.format == "knockout" and fixture.matches:
        own = fixture.scores[fixture.players.index(standing.id)]
        title += f", {own}–{sum(fixture.scores) - own}"
    if fixture.state == "live":
        return Outlook(title, f"{game} against {against} is being played.")
    if fixture.round > tournament.round:
        when = _when(tournament.next_in_ms, age_ms) if between_rounds(tournament) else "when this round is over"
        return Outlook(title, f"{game} against {against} {when}.", theme.GREEN)
    if absent := [each for each in others if each.attendance != "here"]:
        ends = "You get a walkover" if len(absent) == len(others) else "You play without them"
        return Outlook(title, f"Waiting for {names[absent[0].id]}. {ends} {_when(fixture.due_in_ms, age_ms)}.")
    return Outlook(title, f"{game} against {against} {_when(fixture.due_in_ms, age_ms)}.", theme.GREEN)


def _between_heats(tournament: Tournament, standing: Standing, general: Outlook) -> Outlook:
    number = tournament.round + 1
    when = "You play when this round is over."
    if between_rounds(tournament):
        when = general.detail
    if number == tournament.rounds and tournament.matches:
        if standing.id in finalists(tournament):
            return Outlook("Final", f"As the table stands, you are in it. {when}", theme.GOLD)
        return Outlook("Final", f"As the table stands, you will watch it. {general.detail}", theme.MUTED)
    drawn = any(standing.id in heat.players for heat in this_round(tournament))
    place = f" You are {ordinal(standing.place)}, with {counted(standing.points, 'point')}." * drawn
    return Outlook(round_name(tournament, min(number, tournament.rounds)), when + place, theme.GREEN)


def _when(due_in_ms: int | None, age_ms: float) -> str:
    seconds = ceil(((due_in_ms or 0) - age_ms) / 1000)
    if seconds <= 0:
        return "in a moment"
    return f"in {seconds} s" if seconds < 100 else f"in {wording.clock(1000 * seconds)}"
