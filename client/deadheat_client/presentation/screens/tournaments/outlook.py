"""What comes next in a tournament, and when: for everyone, and for one player. `age_ms` is the age of the news."""

from math import ceil
from typing import NamedTuple

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.tournaments.boards import between_rounds, finalists, names_of, this_round
from deadheat_client.presentation.theme import Colour
from deadheat_protocol.features.tournament_shape import game_of
from deadheat_protocol.features.tournaments import Fixture, Standing, Tournament
from deadheat_protocol.language import tr, tr_later, trn
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import game_title, isolated
from deadheat_protocol.text.tournament_words import round_name, start_time, why_called_off

_MOST_NAMED = 3
_COUNTDOWN_FROM_MS = 30 * 60_000


class Outlook(NamedTuple):
    headline: str
    detail: str
    colour: Colour = theme.CYAN

    def __str__(self) -> str:
        return figures.joined(self.headline, self.detail)


def general_outlook(tournament: Tournament, age_ms: float, *, organising: bool = False) -> Outlook:
    if tournament.called_off:
        return Outlook(tr("Called off"), why_called_off(tournament), theme.ORANGE)
    if tournament.state == "cancelled":
        return Outlook(tr("Cancelled"), tr("Its table stays as it stood."), theme.ORANGE)
    if tournament.state == "finished":
        names = names_of(tournament)
        winner, *others = (isolated(names[standing.id]) for standing in tournament.standings if standing.place == 1)
        return Outlook(tr("A dead heat") if others else tr("{name} wins", name=winner), "", theme.GOLD)
    if tournament.state == "open":
        return Outlook(tr("Open for entries"), _start(tournament, age_ms, organising), theme.GREEN)
    if tournament.paused:
        detail = tr("The organiser has paused the next matches.")
        if tournament.next_in_ms is not None:
            detail = tr(
                "The organiser is away. Play resumes in {time}.", time=_time_left(tournament.next_in_ms, age_ms)
            )
        return Outlook(tr("Paused"), detail, theme.ORANGE)
    if not between_rounds(tournament):
        left = tr("About {time} to go.", time=figures.minutes(tournament.left_ms - int(age_ms)))
        return Outlook(round_name(tournament, tournament.round), _awaited(tournament, age_ms) or left)
    following = min(tournament.round + 1, tournament.rounds)
    game = game_title(game_of(tournament.games, following))
    return Outlook(round_name(tournament, following), f"{game}. {_starts(tournament.next_in_ms, age_ms)}")


def outlook_for(
    tournament: Tournament, standing: Standing | None, age_ms: float, *, organising: bool = False
) -> Outlook:
    general = general_outlook(tournament, age_ms, organising=organising)
    if standing is None or tournament.state == "cancelled":
        return general
    if standing.attendance == "removed":
        return removed_outlook()
    if tournament.state == "finished":
        place = figures.rank_among(standing.place, len(tournament.standings))
        if standing.place == 1:
            return Outlook(tr("You win!"), "", theme.GOLD)
        why = tr("You were not there for your match.") if _missed_match(tournament, standing) else ""
        return Outlook(tr("You came {place}", place=place), figures.joined(general.headline, why), theme.GOLD)
    if not standing.alive:
        why = tr("You were not there for your match.") if _missed_match(tournament, standing) else tr("Stay and watch.")
        return Outlook(tr("You are out"), f"{why} {general}", theme.MUTED)
    if standing.attendance == "left":
        return Outlook(tr("You have left"), tr("Your points are kept, and you can return."), theme.ORANGE)
    if tournament.state == "open":
        return Outlook(tr("You are in"), general.detail, theme.GREEN)
    if tournament.paused:
        return general
    unsettled = (f for f in tournament.fixtures if standing.id in f.players and f.state in ("waiting", "live"))
    if fixture := next(unsettled, None):
        return _before(fixture, tournament, standing, age_ms)
    return _between_heats(tournament, standing, general)


def removed_outlook() -> Outlook:
    return Outlook(tr("You were removed"), tr("You can still watch."), theme.ORANGE)


def _awaited(tournament: Tournament, age_ms: float) -> str:
    """Whom this round's fixtures are waiting for, and for how long."""
    waiting = [fixture for fixture in this_round(tournament) if fixture.state == "waiting" and fixture.due_in_ms]
    gone = ("away", "left") if tournament.format == "knockout" else ("away",)
    absent = {standing.id for standing in tournament.standings if standing.attendance in gone}
    awaited = [(player, fixture) for fixture in waiting for player in fixture.players if player and player in absent]
    if not awaited:
        return ""
    names = names_of(tournament)
    shown = ", ".join(isolated(names[player]) for player, _ in awaited[:_MOST_NAMED])
    if len(awaited) > _MOST_NAMED:
        shown += "…"
    return tr("Waiting {time} more for {names}.", names=shown, time=_time_left(awaited[0][1].due_in_ms, age_ms))


def _missed_match(tournament: Tournament, standing: Standing) -> bool:
    """Whether a player's last fixture was settled against them without play."""
    last = next((fixture for fixture in reversed(tournament.fixtures) if standing.id in fixture.players), None)
    if last is None or last.state != "awarded" or last.matches:
        return False
    return last.places[last.players.index(standing.id)] != 1


def _start(tournament: Tournament, age_ms: float, organising: bool) -> str:
    if tournament.starts_at:
        left_ms = (tournament.next_in_ms or 0) - age_ms
        if left_ms <= 0:
            return tr("It starts as soon as two players are here.")
        if left_ms < _COUNTDOWN_FROM_MS:
            return f"{_starts(tournament.next_in_ms, age_ms)} {tr('Stay on this screen to play.')}"
        when = start_time(tournament.starts_at)
        return tr("It starts on {when}, among those who are here then.", when=when)
    if tournament.next_in_ms is not None:
        return f"{tr('The organiser is away.')} {_starts(tournament.next_in_ms, age_ms)}"
    length = tr("It takes about {time}.", time=figures.minutes(tournament.left_ms))
    if tournament.players:
        start = trn("It starts when {count} has entered.", "It starts when {count} have entered.", tournament.players)
        return f"{start} {length}"
    if organising and len(tournament.standings) < 2:
        return tr("It needs two players. Share the code, or add bots under Organise.")
    if organising:
        return f"{tr('Press Start when everyone has entered.')} {length}"
    return f"{tr('It starts when the organiser says.')} {length}"


def _before(fixture: Fixture, tournament: Tournament, standing: Standing, age_ms: float) -> Outlook:
    """The outlook of a player who is drawn in a heat or a tie that is not over."""
    title = tr("Third place") if fixture.kind == "third" else round_name(tournament, fixture.round)
    others = [each for each in tournament.standings if each.id in fixture.players and each is not standing]
    if not others and fixture.kind == "third":
        return Outlook(title, tr("You play when this round is over."))
    if not others:
        return Outlook(title, f"{tr('You are through.')} {tr('You play when this round is over.')}", theme.GREEN)
    names, game = names_of(tournament), game_title(fixture.game)
    match = trn("{game} against {count} other.", "{game} against {count} others.", len(others), game=game)
    if len(others) == 1:
        match = tr("{game} against {name}.", game=game, name=isolated(names[others[0].id]))
    if tournament.format == "knockout" and fixture.matches:
        own = fixture.scores[fixture.players.index(standing.id)]
        title += f", {own}–{sum(fixture.scores) - own}"
    if fixture.state == "live":
        return Outlook(title, f"{match} {tr('It is being played.')}")
    if fixture.round > tournament.round:
        when = (
            _starts(tournament.next_in_ms, age_ms)
            if between_rounds(tournament)
            else tr("You play when this round is over.")
        )
        return Outlook(title, f"{match} {when}", theme.GREEN)
    if absent := [each for each in others if each.attendance != "here"]:
        words = tr_later("Waiting for {name}. You play without them in {time}.")
        if len(absent) == len(others):
            words = tr_later("Waiting for {name}. You get a walkover in {time}.")
        return Outlook(title, tr(words, name=isolated(names[absent[0].id]), time=_time_left(fixture.due_in_ms, age_ms)))
    return Outlook(title, f"{match} {_starts(fixture.due_in_ms, age_ms)}", theme.GREEN)


def _between_heats(tournament: Tournament, standing: Standing, general: Outlook) -> Outlook:
    following = tournament.round + 1
    when = general.detail if between_rounds(tournament) else tr("You play when this round is over.")
    if following == tournament.rounds and tournament.matches:
        if standing.id in finalists(tournament):
            return Outlook(tr("Final"), f"{tr('As the table stands, you are in it.')} {when}", theme.GOLD)
        return Outlook(tr("Final"), f"{tr('As the table stands, you will watch it.')} {general.detail}", theme.MUTED)
    if any(standing.id in heat.players for heat in this_round(tournament)):
        when += " " + tr(
            "You are {place}, with {points}.",
            place=figures.ordinal(standing.place),
            points=figures.points(standing.points),
        )
    elif tournament.round:
        return Outlook(tr("You play next round"), when, theme.GREEN)
    return Outlook(round_name(tournament, min(following, tournament.rounds)), when, theme.GREEN)


def _starts(due_in_ms: int | None, age_ms: float) -> str:
    if (due_in_ms or 0) <= age_ms:
        return tr("It starts in a moment.")
    return tr("It starts in {time}.", time=_time_left(due_in_ms, age_ms))


def _time_left(due_in_ms: int | None, age_ms: float) -> str:
    left_ms = 1000 * max(0, ceil(((due_in_ms or 0) - age_ms) / 1000))
    return figures.seconds(left_ms) if left_ms < 100_000 else figures.clock(left_ms)
