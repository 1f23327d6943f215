"""Reading `--at`, `--repeat` and `--zone` into a tournament's plan."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from deadheat_client.time_zone import zone_name
from deadheat_protocol.features.tournaments import Plan, Repeat
from deadheat_protocol.names import TextError

_YEARS = range(1971, 9000)


def read_time(typed: str) -> datetime:
    try:
        at = datetime.fromisoformat(typed.strip())
    except ValueError:
        at = None
    if at is None or at.year not in _YEARS:
        raise TextError("a time is written like 2027-03-05T20:00")
    return at


def read_zone(typed: str) -> ZoneInfo:
    try:
        return ZoneInfo(typed.strip())
    except (KeyError, ValueError, OSError):
        raise TextError("a time zone is named like Europe/Paris or UTC") from None


def scheduled(plan: Plan, at: datetime, repeat: Repeat | None, zone: ZoneInfo | None) -> Plan:
    """The plan with its start. A time with no offset is read in the zone, or else in the computer's."""
    if repeat and zone is None:
        try:
            zone = read_zone(zone_name() or "")
        except TextError:
            raise TextError("this computer does not name its time zone; give --zone, such as Europe/Paris") from None
    at = at if at.tzinfo else at.replace(tzinfo=zone)
    starts_at = f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    return replace(plan, starts_at=starts_at, repeat=repeat, zone=zone.key if zone else "UTC")
