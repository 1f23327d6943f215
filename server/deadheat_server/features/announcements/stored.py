"""The marks that say which news has been sent. A mark is stored before its news goes out, so none goes out twice."""

from msgspec import Struct

from deadheat_server.documents import DocumentKind
from deadheat_server.features.announcements.news import News
from deadheat_server.store import Store

_OWNER = "announcements/sent"


class Mark(Struct, frozen=True):
    token: str = ""
    """A random value, by which the lobby that made the mark knows it for its own."""
    until_s: int = 0


async def claim(store: Store, news: News, token: str, now_s: int) -> Mark:
    """Mark news as sent, unless it is. The mark that comes back has this token only if the news is ours to send."""
    kind, ours = DocumentKind(news.key, Mark, Mark()), Mark(token, now_s + news.quiet_s)
    change = kind.change(_OWNER, lambda mark: mark if mark.until_s > now_s else ours, ours.until_s)
    (stored,) = await store.change_documents([change])
    return kind.read(stored)


async def was_sent(store: Store, key: str) -> bool:
    return await store.document(_OWNER, key) is not None
