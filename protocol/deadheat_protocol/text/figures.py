"""How figures are written, on the pages, on the screens and in the terminal: times, dates, places and ratings."""

from datetime import date, datetime

from deadheat_protocol.language import number, tr, tr_later, trn
from deadheat_protocol.match.results import START_RATING
from deadheat_protocol.match.story import Form
from deadheat_protocol.traits import TimingKind
from deadheat_protocol.wire.api import HISTORY_POINTS, PlayerPage, Ranked

NOTHING = "–"
"""What stands in a table for a figure that there is none of."""
_MONTHS = (
    *(tr_later("Jan"), tr_later("Feb"), tr_later("Mar"), tr_later("Apr"), tr_later("May"), tr_later("Jun")),
    *(tr_later("Jul"), tr_later("Aug"), tr_later("Sep"), tr_later("Oct"), tr_later("Nov"), tr_later("Dec")),
)
_FARTHEST_RATING = 99_999
"""Ratings are charted only up to this, since a server could send numbers that overflow a chart's arithmetic."""


def joined(*parts: str | None) -> str:
    """Separate facts on one line. Empty ones are left out."""
    return " · ".join(filter(None, parts))


def signed(change: int) -> str:
    return f"{change:+}".replace("-", "−")


def points(count: int) -> str:
    return trn("{count} point", "{count} points", count)


def wins(count: int) -> str:
    return trn("{count} win", "{count} wins", count)


def ordinal(place: int) -> str:
    ending = 0 if place % 100 in (11, 12, 13) else place % 10
    forms = {1: tr_later("{place}st"), 2: tr_later("{place}nd"), 3: tr_later("{place}rd")}
    return tr(forms.get(ending, tr_later("{place}th")), place=place)


def rank_among(rank: int | None, total: int) -> str:
    return tr("off the board") if rank is None else tr("{place} of {total}", place=ordinal(rank), total=total)


def milliseconds(ms: int) -> str:
    return tr("{ms} ms", ms=ms)


def seconds(ms: float, decimals: int = 0) -> str:
    return tr("{seconds} s", seconds=number(ms / 1000, decimals))


def minutes(ms: int) -> str:
    return tr("{minutes} min", minutes=max(1, round(ms / 60_000)))


def clock(ms: int) -> str:
    whole_minutes, rest = divmod(max(0, ms) // 1000, 60)
    return f"{whole_minutes}:{rest:02}"


def off_the_mark(error_ms: int) -> str:
    if not error_ms:
        return tr("dead on")
    return tr("{ms} ms early", ms=-error_ms) if error_ms < 0 else tr("{ms} ms late", ms=error_ms)


def timing(ms: int | None, kind: TimingKind) -> str:
    if ms is None:
        return NOTHING
    return off_the_mark(ms) if kind == "error" else milliseconds(ms)


def timing_label(kind: TimingKind) -> str:
    return {"error": tr("Average tap"), "reaction": tr("Reaction"), "interval": tr("Hit to hit")}[kind]


def accuracy(form: Form) -> str:
    return NOTHING if form.hit_percent is None else f"{form.hit_percent}%"


def day_name(day: date, *, with_year: bool = False) -> str:
    month = tr(_MONTHS[day.month - 1])
    if with_year:
        return tr("{day} {month} {year}", day=day.day, month=month, year=str(day.year))
    return tr("{day} {month}", day=day.day, month=month)


def iso_day_name(text: str, *, with_year: bool = False) -> str:
    """An ISO date, such as a daily challenge's. One that cannot be read is given as it is."""
    try:
        return day_name(date.fromisoformat(text), with_year=with_year)
    except ValueError:
        return text


def moment(at: datetime, *, with_year: bool = False) -> str:
    return f"{day_name(at, with_year=with_year)} {at:%H:%M}"


def local_time(timestamp: str, *, with_year: bool = True) -> str:
    """An ISO time in this computer's time zone. One that cannot be read is given as it is."""
    try:
        return moment(datetime.fromisoformat(timestamp).astimezone(), with_year=with_year)
    except (ValueError, OverflowError, OSError):
        return timestamp


def rating(line: Ranked) -> str:
    return f"{line.rating:.0f}?" if line.provisional else f"{line.rating:.0f}"


def record(won: int, drawn: int, lost: int) -> str:
    return f"{won}–{drawn}–{lost}"


def provisional_note() -> str:
    return tr("? marks a provisional rating: too few recent matches to be sure.")


def rating_series(page: PlayerPage) -> list[float]:
    """The points of a profile's chart: the rating at the start, after each match, and after any refund since."""
    ratings = [point.rating for point in page.history]
    if ratings and len(ratings) < HISTORY_POINTS:
        ratings.insert(0, START_RATING)
    if ratings and page.standing and abs(page.standing.rating - ratings[-1]) >= 1:
        ratings.append(page.standing.rating)
    return [min(max(each, -_FARTHEST_RATING), _FARTHEST_RATING) for each in ratings]
