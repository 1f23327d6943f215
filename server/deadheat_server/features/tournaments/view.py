"""A tournament as it is shown: its record, and what only the lobby that runs it knows."""

from collections.abc import Collection, Mapping

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.features.tournaments import (
    MAX_ENTRANTS,
    Attendance,
    Fixture,
    FixtureState,
    Standing,
    TieBreak,
    Tournament,
)
from deadheat_protocol.text.tournament_words import plain_title
from deadheat_protocol.wire.api import LiveMatch
from deadheat_server.features.tournaments.format import FixtureRecord
from deadheat_server.features.tournaments.heats import Heats
from deadheat_server.features.tournaments.record import TournamentRecord
from deadheat_server.records import Moderation, as_shown


class Moment(Struct, frozen=True):
    """The live part of a tournament's view, such as who is present and its timers. An ended tournament has none."""

    away: Collection[str] = ()
    due_in_ms: Mapping[FixtureRecord, int] = {}
    live: tuple[LiveMatch, ...] = ()
    next_in_ms: int | None = None
    left_ms: int = 0


def as_moderated(tournament: Tournament, moderation: Moderation) -> Tournament:
    """The tournament without any name that a moderator has taken away."""
    organiser = as_shown(tournament.organiser, moderation.names)
    # A title is its organiser's own text, so it is hidden when they are banned or their name is reset.
    censored = organiser.id in moderation.players or organiser.id in moderation.names
    return replace(
        tournament,
        title=plain_title(tournament.tournament) if censored else tournament.title,
        organiser=organiser,
        standings=tuple(as_shown(standing, moderation.names) for standing in tournament.standings),
    )


def view_of(record: TournamentRecord, moment: Moment = Moment()) -> Tournament:  # noqa: B008
    """The tournament as it is shown, before any name that a moderator has reset is hidden."""
    plan = record.plan
    running = {live.match for live in moment.live}
    return Tournament(
        tournament=record.code,
        title=plan.title or plain_title(record.code),
        format=plan.format,
        games=plan.games,
        state=record.state,
        round=record.round,
        standings=_standings(record, moment.away),
        matches=tuple(record.counted),
        rounds=record.rounds,
        first_to=plan.first_to,
        players=plan.players,
        pause_s=plan.pause_s,
        listed=plan.listed,
        organiser=record.organiser,
        created_at=record.created_at,
        fixtures=tuple(_fixture(record, f, running, moment.due_in_ms.get(f)) for f in record.format.fixtures),
        takes_entries=record.takes_entries and len(record.entrants) < MAX_ENTRANTS,
        paused=record.paused,
        next_in_ms=moment.next_in_ms,
        left_ms=moment.left_ms,
        live=moment.live,
        starts_at=plan.starts_at,
        repeat=plan.repeat,
        zone=plan.zone,
        official=record.created.official,
        called_off=record.called_off,
        successor=record.successor or None,
        barred=tuple(player for player in record.removed if player not in record.entrants)[-MAX_ENTRANTS:],
        tie_break=_tie_break(record, moment.away),
    )


def _tie_break(record: TournamentRecord, away: Collection[str]) -> TieBreak | None:
    if not isinstance(record.format, Heats):
        return None
    return record.format.tie_break([player for player in record.seeds if player not in away])


def _standings(record: TournamentRecord, away: Collection[str]) -> tuple[Standing, ...]:
    seeds = {player_id: seed for seed, player_id in enumerate(record.seeds, 1)}
    alive, standings = record.alive(), []
    for place, player_id, points in record.table():
        entrant = record.entrants[player_id]
        player = entrant.player
        attendance: Attendance = "away" if player_id in away else "here"
        if entrant.left:
            attendance = "removed" if player_id in record.removed else "left"
        standings.append(
            Standing(
                place, player_id, player.name, player.bot, points, seeds[player_id], attendance, player_id in alive
            )
        )
    return tuple(standings)


def _fixture(
    record: TournamentRecord, fixture: FixtureRecord, running: Collection[str], due_in_ms: int | None
) -> Fixture:
    rules = record.format
    state: FixtureState = "live" if fixture.ordered else "waiting"
    if rules.is_decided(fixture):
        state = "bye" if fixture.bye else "played" if fixture.awarded_to is None else "awarded"
    return Fixture(
        round=fixture.round,
        kind=fixture.kind,
        state=state,
        game=rules.game(fixture),
        players=tuple(fixture.players),
        scores=tuple(rules.scores(fixture)),
        places=tuple(rules.places(fixture)),
        matches=tuple(result.match for result in fixture.results),
        live=fixture.ordered if fixture.ordered in running else None,
        due_in_ms=due_in_ms,
    )
