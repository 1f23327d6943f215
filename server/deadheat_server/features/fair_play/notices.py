"""The notices for a player who is held for review or cleared, and for their refunded opponents. They wait in a
document.
"""

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.features.fair_play import HELD_TEXT
from deadheat_protocol.language import tr_later
from deadheat_server.documents import DocumentKind
from deadheat_server.records import Ruling

MOST_WAITING = 20


class Notice(Struct, frozen=True, array_like=True):
    ruling: int
    """The number of the ruling, which held a player for review or cleared them, that caused this notice."""
    code: str
    key: str
    """The notice's English text, with its arguments still in braces."""
    arguments: dict[str, str] = {}


class Notices(Struct, frozen=True):
    last_ruling: int = -1
    """The number of the latest hold or clearing that this player has been given notices of, so that none is added
    twice.
    """
    waiting: tuple[Notice, ...] = ()


NOTICES = DocumentKind("notices", Notices, Notices())


def with_notices(added: list[Notice], notices: Notices) -> Notices:
    """Add to a player's notices those of one moderation ruling, unless that has been done."""
    if added[0].ruling <= notices.last_ruling:
        return notices
    return Notices(added[0].ruling, (*notices.waiting, *added)[-MOST_WAITING:])


def without_notices(told_ruling: int, notices: Notices) -> Notices:
    return replace(notices, waiting=tuple(notice for notice in notices.waiting if notice.ruling > told_ruling))


def notices_of(number: int, ruling: Ruling, catalog: Catalog) -> dict[str, list[Notice]]:
    """By player id, the notices that holding a player for review, or clearing them, causes."""
    notices: defaultdict[str, list[Notice]] = defaultdict(list)
    if ruling.held:
        notices[ruling.player].append(Notice(number, "held", HELD_TEXT))
    else:
        notices[ruling.player].append(
            Notice(number, "cleared", tr_later("A moderator has cleared you. Your rank is restored."))
        )
    for refund in ruling.refunds:
        rules = catalog.get(refund.game)
        arguments = {"points": f"{refund.points:.0f}", "game": rules.title if rules else refund.game}
        if ruling.held:
            key = tr_later(
                "Your rating in {game} goes up by {points}, which you lost to a player who is now held for review."
            )
            notices[refund.player].append(Notice(number, "refunded", key, arguments))
        else:
            key = tr_later("A player you lost to has been cleared, so your refund of {points} in {game} is taken back.")
            notices[refund.player].append(Notice(number, "refund_undone", key, arguments))
    return notices
