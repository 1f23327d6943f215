"""Scheduled tournaments as an iCalendar feed."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from icalendar import Calendar, Event
from msgspec.structs import replace

from deadheat_protocol.features.tournaments import Plan, Tournament
from deadheat_protocol.names import printable
from deadheat_protocol.text import figures
from deadheat_protocol.text.tournament_words import badges, summary, why_called_off
from deadheat_protocol.wire.api import ServerInfo
from deadheat_server.features.tournaments.schedule import next_start

REPEATS_AHEAD = 8
"""How many later dates of a repeating tournament are in the feed. Each has its own entry, in UTC."""
_LEAST_LENGTH = timedelta(minutes=15)


def calendar(scheduled: Iterable[tuple[Tournament, Plan, str, str]], server: ServerInfo, site_url: str) -> bytes:
    """The feed of these tournaments, each with its plan, and the code and time of the first of its series."""
    feed = Calendar()
    feed.add("prodid", "-//Dead Heat//Tournaments//EN")
    feed.add("version", "2.0")
    feed.add("x-wr-calname", printable(server.name))
    for tournament, first_plan, series, first_at in scheduled:
        plan, url = first_plan, f"{site_url}/tournaments/{tournament.tournament}"
        for _ in range(1 + (REPEATS_AHEAD if plan.repeat and tournament.state == "open" else 0)):
            starts_at = datetime.fromisoformat(plan.starts_at or "")
            # A date's id does not depend on its tournament's code, which it gets only when its turn comes.
            feed.add_component(_event(tournament, f"{series}-{starts_at:%Y%m%dT%H%M}@{server.id}", starts_at, url))
            if plan.repeat:
                plan, url = replace(plan, starts_at=next_start(plan, first_at)), f"{site_url}/tournaments"
    return bytes(feed.to_ical())


def _event(tournament: Tournament, uid: str, starts_at: datetime, url: str) -> Event:
    event = Event()
    event.add("uid", uid)
    event.add("dtstamp", datetime.fromisoformat(tournament.created_at))
    event.add("dtstart", starts_at)
    event.add("dtend", starts_at + max(_LEAST_LENGTH, timedelta(minutes=tournament.left_ms // 60_000)))
    event.add("summary", printable(tournament.title))
    event.add("description", figures.joined(why_called_off(tournament), badges(tournament), summary(tournament), url))
    event.add("url", url)
    event.add("status", "CANCELLED" if tournament.state == "cancelled" else "CONFIRMED")
    return event
