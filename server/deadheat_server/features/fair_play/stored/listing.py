"""The open cases as a moderator reads them, with only such players and matches as the store knows."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import cast

from msgspec import Struct

from deadheat_protocol.formats import codec
from deadheat_protocol.names import plain_name, shown_names
from deadheat_server.features.fair_play.cases import CASES_STREAM, Case, CaseEvent, Flagged, Reported, open_cases
from deadheat_server.records import JournalEvent, Moderation, as_shown, name_shown
from deadheat_server.store import KnownPlayer, Store

REPORTS_SHOWN = 10
_COMPLAINTS = {"cheating": "cheating", "name": "their name", "spoiling": "spoiling matches"}


class Point(Struct, frozen=True):
    """One report or audit verdict against a player."""

    kind: str
    """`held` or `review` for a verdict of the audit, and otherwise what a report complains of."""
    text: str
    at_s: int
    game: str | None
    match: str | None
    is_try: bool = False
    """Whether the match is a daily try, whose page is closed to the public until its day is over to hide the seed."""


class Listed(Struct, frozen=True):
    player: KnownPlayer
    held: bool
    banned: bool
    moderator: bool
    is_open: bool
    """Whether anything against the player still waits for a moderator."""
    points: tuple[Point, ...]
    more_reports: int
    names: tuple[str, ...]
    """The names that a moderator could reset: the player's present one, and any that was reported."""
    taken: tuple[str, ...]
    """The names that have been reset."""


def read_case_event(event: JournalEvent) -> CaseEvent:
    return codec.convert(codec.unpack(event.data), cast("type[CaseEvent]", CaseEvent))


async def case_events(store: Store, offset: int = 0) -> list[CaseEvent]:
    events = await store.events(CASES_STREAM, offset)
    if not events:
        return []
    # Parse the stream of reports and verdicts on a thread, since years of them would hold up the tick.
    return await asyncio.to_thread(lambda: [*map(read_case_event, events)])


async def listed_cases(
    store: Store, events: Sequence[CaseEvent], limit: int | None = None, *, upheld: bool = False
) -> list[Listed]:
    """The open cases. With `upheld`, each also has the evidence that an earlier hold or ban rests on."""
    moderation, listed = await store.moderation(), []
    for case in await asyncio.to_thread(open_cases, events):
        if not upheld:
            case.upheld.clear()
        if entry := await describe(store, moderation, case):
            listed.append(entry)
        if len(listed) == limit:
            break
    return listed


async def describe(store: Store, moderation: Moderation, case: Case) -> Listed | None:
    """A case as the moderator reads it. None if there is no such player, since anyone can report any id."""
    if (known := await store.player(case.player)) is None or moderation.is_deleted(case.player):
        return None
    player = as_shown(known, moderation.names)
    points = [
        Point(flag.verdict, finding.reason, flag.at_s, flag.game, finding.match, await _is_try(store, finding.match))
        for flag in (*(each for each in case.upheld if isinstance(each, Flagged)), *case.flags.values())
        for finding in flag.grounds
    ]
    all_reports = [*(each for each in case.upheld if isinstance(each, Reported)), *case.reports]
    names, reports = [player.name], all_reports[-REPORTS_SHOWN:]
    reporters = shown_names([as_shown(report.reporter, moderation.names) for report in reports])
    for report, reporter in zip(reports, reporters, strict=True):
        text = f"{reporter} reported them for {_COMPLAINTS[report.complaint]}"
        game, name = await _played(store, report) or (None, report.name)
        if report.complaint == "name" and name and name != player.name:
            text += f", which was then {name}"
            if name not in names and name_shown(player.id, name, moderation.names) == name:
                names.append(name)
        points.append(Point(report.complaint, text, report.at_s, game, report.match if game else None))
    return Listed(
        player,
        held=player.id in moderation.held,
        banned=player.id in moderation.players,
        moderator=player.id in moderation.moderators,
        is_open=bool(case.flags or case.reports),
        points=tuple(points),
        more_reports=len(all_reports) - len(reports),
        names=tuple(name for name in names if name != plain_name(player.id)),
        taken=tuple(sorted(moderation.names.get(player.id, ()))),
    )


async def _is_try(store: Store, match_id: str) -> bool:
    stored = await store.stored_match(match_id)
    return bool(stored and stored.result.daily)


def utc_text(at_s: int) -> str:
    return datetime.fromtimestamp(at_s, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


async def _played(store: Store, report: Reported) -> tuple[str, str] | None:
    """The game of the reported match and the player's name in it, if they really were in it."""
    stored = await store.stored_match(report.match) if report.match else None
    if stored is None:
        return None
    return next(((stored.result.game, seat.name) for seat in stored.result.players if seat.id == report.player), None)
