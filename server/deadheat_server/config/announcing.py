"""The URLs of `--announce`. Apprise is imported only when there is one, since it is slow to load."""

import logging
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apprise import Apprise

_BETWEEN_URLS = re.compile(r"[\s,;]+(?=\w+://)")


def split_urls(texts: Iterable[object]) -> list[str]:
    """The URLs in a setting's values. A comma inside a URL, as between its recipients, stays."""
    return [url for text in texts for url in _BETWEEN_URLS.split(str(text).strip()) if url]


def service_at(url: str) -> "Apprise":
    """What sends to a URL. Raises `ValueError` if Apprise does not know it."""
    from apprise import Apprise, AppriseAsset  # noqa: PLC0415

    # These libraries quote URLs in their warnings, and a URL holds the secret of its chat.
    for name in ("apprise", "urllib3"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    # With a time limit of its own, Apprise would send from a shared pool, whose threads hold up the server's exit.
    service = Apprise(asset=AppriseAsset(service_timeout=0))
    if not service.add(url):
        raise ValueError("use an Apprise URL, such as discord://WEBHOOK_ID/WEBHOOK_TOKEN; see docs/announcements.md")
    return service
