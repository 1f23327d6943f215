"""A tournament as it is shown: its record, and what only the lobby that runs it knows."""

from collections.abc import Collection, Mapping

from msgspec import Struct

from deadheat_protocol.api import LiveMatch
from deadheat_protocol.tournaments import MAX_ENTRANTS, Attendance, Fixture, FixtureState, Standing, Tournament
from deadheat_server.core.records import Moderation, as_shown
from deadheat_server.core.tournaments.format import FixtureRecord
from deadheat_server.core.tournaments.record import TournamentRecord


class Moment(Struct, frozen=True):
    """What is going on just now. A tournament that is over has none of it."""

    away: Collection[str] = ()
    due_in_ms: Mapping[FixtureRecord, int] = {}
    live: tuple[LiveMatch, ...] = ()
    next_in_ms: int | None = None
    left_ms: int = 0


def view_of(record: TournamentRecord, moderation: Moderation, moment: Moment = Moment()) -> Tournament:  # noqa: B008
    plan = record.plan
    organiser = as_shown(record.organiser, moderation.names)
    # A title is its organiser's own text, so it goes when they are banned or their name is reset.
    censored = organiser.id in moderation.players or organiser.id in moderation.names
    running = {live.match for live in moment.live}
    return Tournament(
        tournament=record.code,
        title=plan.title if plan.title and not censored else f"Tournament {record.code}",
        format=plan.format,
        games=plan.games,
        state=record.state,
        round=record.round,
        standings=_standings(record, moderation, moment.away),
        matches=tuple(record.counted),
        rounds=record.rounds,
        first_to=plan.first_to,
        players=plan.players,
        pause_s=plan.pause_s,
        listed=plan.listed,
        organiser=organiser,
        created_at=record.created_at,
        fixtures=tuple(_fixture(record, f, running, moment.due_in_ms.get(f)) for f in record.format.fixtures),
        takes_entries=record.takes_entries and len(record.entrants) < MAX_ENTRANTS,
        paused=record.paused,
        next_in_ms=moment.next_in_ms,
        left_ms=moment.left_ms,
        live=moment.live,
    )


def _standings(record: TournamentRecord, moderation: Moderation, away: Collection[str]) -> tuple[Standing, ...]:
    seeds = {player_id: seed for seed, player_id in enumerate(record.seeds, 1)}
    alive, standings = record.alive(), []
    for place, player_id, points in record.table():
        entrant = record.entrants[player_id]
        player = as_shown(entrant.player, moderation.names)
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
