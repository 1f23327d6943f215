"""The notices that tell players what a moderator or the audit has decided. They wait in a document."""

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.language import tr_later
from deadheat_server.documents import DocumentKind
from deadheat_server.features.fair_play.cases import Acted
from deadheat_server.records import Ruling

MOST_WAITING = 20

_HELD_BY_AUDIT = tr_later(
    "Your play is held for review, because it looked like a program's. You are off the rankings and "
    "daily boards, your matches are unrated, and you cannot enter tournaments. A moderator can clear "
    "this."
)
_HELD_BY_MODERATOR = tr_later(
    "A moderator has held you for review. You are off the rankings and daily boards, your matches are unrated, "
    "and you cannot enter tournaments. A moderator can clear this."
)
_HELD_FOR = {
    "match": _HELD_BY_AUDIT,
    "audit": _HELD_BY_AUDIT,
    "cheating": tr_later(
        "A moderator has held you for review, after a report of cheating. You are off the rankings and daily boards, "
        "your matches are unrated, and you cannot enter tournaments. A moderator can clear this."
    ),
    "spoiling": tr_later(
        "A moderator has held you for review, after a report of spoiling matches. You are off the rankings and daily "
        "boards, your matches are unrated, and you cannot enter tournaments. A moderator can clear this."
    ),
}
"""What a held player is told, by the first word of the ruling's reason."""


class Notice(Struct, frozen=True, array_like=True):
    ruling: int
    """The number of the ruling, or of the line in the moderators' log, that caused this notice."""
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
ACTION_NOTICES = DocumentKind("action-notices", Notices, Notices())
"""The notices of a moderator's other actions. They are apart because they are numbered by the log."""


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
        notices[ruling.player].append(
            Notice(number, "held", _HELD_FOR.get(ruling.reason.partition(" ")[0], _HELD_BY_MODERATOR))
        )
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


def notice_of_action(number: int, acted: Acted) -> Notice | None:
    """What a player is told of a line in the moderators' log, other than a hold or a clearing."""
    match acted.action:
        case "reset-name" if acted.name:
            key = tr_later("A moderator has taken the name {taken} from you. You can choose another.")
            return Notice(number, "name_reset", key, {"taken": acted.name})
        case "restore-name":
            key = tr_later("A moderator has given you back the name {taken}.")
            return Notice(number, "name_restored", key, {"taken": acted.name})
        case "appoint":
            return Notice(number, "moderator", tr_later("You are now a moderator of this server."))
        case "unappoint":
            return Notice(number, "moderator", tr_later("You are no longer a moderator of this server."))
        case _:
            return None
