"""The words for seasons and trophies that the pages and the screens share."""

from deadheat_protocol.features.seasons import SeasonPlace
from deadheat_protocol.language import tr, tr_later, trn
from deadheat_protocol.text import figures

HOW_IT_WORKS = tr_later(
    "Points come from daily boards, official tournaments and rated wins. Playing well beats playing often."
)
EMPTY = tr_later("Nobody has points yet. Play a daily challenge, or win a match from the queue.")
_MONTHS = (
    *(tr_later("January {year}"), tr_later("February {year}"), tr_later("March {year}"), tr_later("April {year}")),
    *(tr_later("May {year}"), tr_later("June {year}"), tr_later("July {year}"), tr_later("August {year}")),
    *(tr_later("September {year}"), tr_later("October {year}"), tr_later("November {year}")),
    tr_later("December {year}"),
)


def season_name(month: str) -> str:
    return tr(_MONTHS[int(month[5:]) - 1], year=month[:4])


def shifted(month: str, by: int) -> str:
    year, index = divmod(int(month[:4]) * 12 + int(month[5:]) - 1 + by, 12)
    return f"{year:04}-{index + 1:02}"


def season_place(place: SeasonPlace) -> str:
    if not place.over:
        return tr("{place} so far", place=figures.ordinal(place.rank))
    return tr("Champion") if place.rank == 1 else figures.ordinal(place.rank)


def daily_wins(count: int) -> str:
    return trn("{count} daily win", "{count} daily wins", count)


def podiums(count: int) -> str:
    return trn("{count} podium", "{count} podiums", count)
