"""When a scheduled tournament is due, and when a repeating one is due next."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from deadheat_protocol.features.tournaments import Plan
from deadheat_protocol.language import sentence
from deadheat_server.core.effects import RefusedError

DAY_MS = 86_400_000
MOST_DAYS_AHEAD = 3660
MOST_PUBLIC_DAYS_AHEAD = 31
"""How far ahead anyone but a moderator may schedule on a public server, where each tournament takes up a place."""
_JUST_PAST_MS = 60_000
"""A start may lie this far in the past, since the organiser's clock need not agree with the server's."""


def unix_ms(timestamp: str) -> int:
    return int(datetime.fromisoformat(timestamp).timestamp()) * 1000


def utc_text(wall_ms: int) -> str:
    return datetime.fromtimestamp(wall_ms // 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def next_start(plan: Plan, first_at: str) -> str:
    """The start that follows a repeating plan's own.

    It is counted from the series' first, so that an hour which summer time skips once does not stay shifted.
    """
    assert plan.starts_at
    first = datetime.fromisoformat(first_at).astimezone(ZoneInfo(plan.zone))
    period = timedelta(days=7 if plan.repeat == "weekly" else 1)
    passed = round((datetime.fromisoformat(plan.starts_at) - datetime.fromisoformat(first_at)) / period)
    return utc_text(int((first + (passed + 1) * period).timestamp()) * 1000)


def check_schedule(plan: Plan, wall_ms: int, most_days: int) -> None:
    try:
        ZoneInfo(plan.zone)
    except (KeyError, ValueError, OSError):
        raise RefusedError("bad_time", sentence("The server does not know that time zone.")) from None
    if plan.starts_at is None:
        if plan.repeat:
            raise RefusedError("bad_time", sentence("A tournament that repeats needs a start time."))
        return
    try:
        ahead_ms = unix_ms(plan.starts_at) - wall_ms
    except ValueError:
        raise RefusedError("bad_time", sentence("There is no such date or time.")) from None
    if ahead_ms < -_JUST_PAST_MS:
        raise RefusedError("bad_time", sentence("That time has passed. Choose a later one."))
    if ahead_ms > most_days * DAY_MS:
        raise RefusedError("bad_time", sentence("Choose a time within the next {days} days.", days=most_days))
