"""The words for a tournament that its page, the screens and the terminal share."""

from collections.abc import Iterable
from datetime import date, datetime
from itertools import pairwise

from deadheat_protocol.features.tournaments import Fixture, Standing, Tournament
from deadheat_protocol.language import tr, tr_later, trn
from deadheat_protocol.names import printable, shown_names
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import game_title, isolated

FINAL_NOTE = tr_later("The final gives the top places, and points the rest.")
_MOST_ON_PODIUM = 6
_WEEKDAYS = (
    *(tr_later("Mon {date}"), tr_later("Tue {date}"), tr_later("Wed {date}"), tr_later("Thu {date}")),
    *(tr_later("Fri {date}"), tr_later("Sat {date}"), tr_later("Sun {date}")),
)


def format_name(kind: str) -> str:
    return tr("Heats") if kind == "heats" else tr("Knockout")


def summary(tournament: Tournament) -> str:
    games = ", ".join(map(game_title, dict.fromkeys(tournament.games)))
    has_series = tournament.format == "knockout" and tournament.first_to > 1
    length = tr("first to {wins}", wins=tournament.first_to) if has_series else ""
    return figures.joined(format_name(tournament.format), games, length)


def progress(tournament: Tournament) -> str:
    if tournament.called_off:
        return tr("Called off")
    if tournament.state != "running":
        states = {"open": tr("Open for entries"), "finished": tr("Finished"), "cancelled": tr("Cancelled")}
        return states[tournament.state]
    if tournament.paused:
        return tr("Paused")
    return round_name(tournament, tournament.round) if tournament.round else tr("About to start")


def start_day(day: date) -> str:
    return tr(_WEEKDAYS[day.weekday()], date=figures.day_name(day))


def start_time(timestamp: str) -> str:
    """A scheduled start in this computer's time zone. One that cannot be read is given as it is."""
    try:
        at = datetime.fromisoformat(timestamp).astimezone()
    except (ValueError, OverflowError, OSError):
        return timestamp
    return f"{start_day(at)} {at:%H:%M}"


def why_called_off(tournament: Tournament) -> str:
    reasons = {
        "too_few": tr("Fewer than two players came."),
        "server_down": tr("The server was down at its start time."),
        "no_organiser": tr("Its organiser was away for a day."),
    }
    return reasons.get(tournament.called_off or "", "")


def badges(tournament: Tournament) -> str:
    """Whether a tournament is official, and how often it repeats."""
    repeats = {"daily": tr("Every day"), "weekly": tr("Every week")}
    return figures.joined(tr("Official") if tournament.official else "", repeats.get(tournament.repeat or ""))


def coming_up(tournaments: Iterable[Tournament], most: int) -> list[Tournament]:
    """The tournaments that lead the home page and the lobby: those that take entries, official ones first."""
    wanted = (tournament for tournament in tournaments if tournament.takes_entries)
    return sorted(wanted, key=lambda tournament: (not tournament.official, tournament.starts_at or ""))[:most]


def table_note(tournament: Tournament) -> str:
    """What explains a table whose order does not follow its figures."""
    notes = [_tie_break(tournament)]
    if any(above.points < below.points for above, below in pairwise(tournament.standings)):
        heats = tournament.format == "heats"
        notes.append(tr(FINAL_NOTE) if heats else tr("Places go by how far each player got, not by wins."))
    played = tournament.played
    if tournament.state == "finished" and played and any(each.id not in played for each in tournament.standings):
        notes.append(tr("Those who never played come last."))
    return " ".join(filter(None, notes))


def _tie_break(tournament: Tournament) -> str:
    if (tie := tournament.tie_break) is None:
        return ""
    names = dict(zip((each.id for each in tournament.standings), shown_names(tournament.standings), strict=True))
    words = {
        "meetings": tr_later(
            "Level on points, {through} takes the last place in the final from {out} on their meetings."
        ),
        "heats_won": tr_later("Level on points, {through} takes the last place in the final from {out} on heats won."),
        "seed": tr_later("Level on points, {through} takes the last place in the final from {out} as the higher seed."),
    }
    return tr(words[tie.by], through=isolated(names.get(tie.through, "")), out=isolated(names.get(tie.out, "")))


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
        if not any(fixture.places):
            return tr("not played")
        return tr("awarded") if fixture.matches else tr("walkover")
    if fixture.state == "waiting" and tournament.over:
        return tr("not played")
    several = tournament.format == "knockout" and tournament.first_to > 1 and len(set(tournament.games)) > 1
    return "" if several and fixture.state != "live" else game_title(fixture.game)


def fixture_lines(fixture: Fixture) -> list[tuple[str | None, int, int | None]]:
    """Each player of a fixture with their score and place. A heat is in order of place, and a tie as in the bracket."""
    lines = list(zip(fixture.players, fixture.scores, fixture.places, strict=False))
    return lines if len(lines) == 2 and fixture.kind != "heat" else sorted(lines, key=lambda line: line[2] or 99)


def plain_title(code: str) -> str:
    """The title that the server sends for a tournament whose organiser gave none."""
    return f"Tournament {code}"


def title_of(tournament: Tournament) -> str:
    """The organiser's title or, where they gave none, the server's own in the reader's language."""
    code = tournament.tournament
    return tr("Tournament {code}", code=code) if tournament.title == plain_title(code) else printable(tournament.title)
