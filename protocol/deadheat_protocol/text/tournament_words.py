"""The words for a tournament that its page, the screens and the terminal share."""

from deadheat_protocol.features.tournaments import Fixture, Standing, Tournament
from deadheat_protocol.language import tr, tr_later, trn
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import game_title

FINAL_NOTE = tr_later("The final gives the top places, and points the rest.")
_MOST_ON_PODIUM = 6


def format_name(kind: str) -> str:
    return tr("Heats") if kind == "heats" else tr("Knockout")


def summary(tournament: Tournament) -> str:
    games = ", ".join(map(game_title, dict.fromkeys(tournament.games)))
    has_series = tournament.format == "knockout" and tournament.first_to > 1
    length = tr("first to {wins}", wins=tournament.first_to) if has_series else ""
    return figures.joined(format_name(tournament.format), games, length)


def progress(tournament: Tournament) -> str:
    if tournament.state != "running":
        states = {"open": tr("Open for entries"), "finished": tr("Finished"), "cancelled": tr("Cancelled")}
        return states[tournament.state]
    if tournament.paused:
        return tr("Paused")
    return round_name(tournament, tournament.round) if tournament.round else tr("About to start")


def entered(tournament: Tournament) -> str:
    return trn("{count} has entered", "{count} have entered", len(tournament.standings))


def points_heading(tournament: Tournament) -> str:
    return tr("Points") if tournament.format == "heats" else tr("Wins")


def attendance(standing: Standing) -> str:
    """Why an entrant is not playing, or nothing if they are here."""
    return {"away": tr("away"), "left": tr("left"), "removed": tr("removed")}.get(standing.attendance, "")


def podium(tournament: Tournament) -> list[Standing]:
    """The entrants who are placed third or better. There are more than three if some share a place."""
    return [standing for standing in tournament.standings[:_MOST_ON_PODIUM] if standing.place <= 3]


def round_name(tournament: Tournament, round_number: int) -> str:
    later = tournament.rounds - round_number
    if later <= 0:
        return tr("Final")
    if tournament.format == "heats":
        return tr("Round {round} of {rounds}", round=round_number, rounds=tournament.rounds - 1)
    last = {1: tr("Semi-finals"), 2: tr("Quarter-finals")}
    return last.get(later) or tr("Round of {players}", players=2 ** (later + 1))


def fixture_name(tournament: Tournament, fixture: Fixture) -> str:
    if fixture.kind == "heat":
        heats = [heat for heat in tournament.fixtures if heat.round == fixture.round]
        if len(heats) > 1:
            return tr("Round {round}, heat {heat}", round=fixture.round, heat=heats.index(fixture) + 1)
        return tr("Round {round}", round=fixture.round)
    if fixture.kind == "third":
        return tr("Third place")
    single = {1: tr("Semi-final"), 2: tr("Quarter-final")}
    return single.get(tournament.rounds - fixture.round) or round_name(tournament, fixture.round)


def fixture_note(tournament: Tournament, fixture: Fixture) -> str:
    """A note on a fixture: how it was settled if not by play, and otherwise its game, if it has just one."""
    if fixture.state == "awarded":
        return tr("awarded") if fixture.matches else tr("walkover")
    if fixture.state == "waiting" and tournament.over:
        return tr("not played")
    several = tournament.format == "knockout" and tournament.first_to > 1 and len(set(tournament.games)) > 1
    return "" if several and fixture.state != "live" else game_title(fixture.game)


def fixture_lines(fixture: Fixture) -> list[tuple[str | None, int, int | None]]:
    """Each player of a fixture with their score and place. A heat is in order of place, and a tie as in the bracket."""
    lines = list(zip(fixture.players, fixture.scores, fixture.places, strict=False))
    return lines if len(lines) == 2 and fixture.kind != "heat" else sorted(lines, key=lambda line: line[2] or 99)
