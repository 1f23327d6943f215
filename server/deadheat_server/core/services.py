"""What the lobby and its features are handed, in place of doing any I/O."""

from collections.abc import Callable

from msgspec import Struct

from deadheat_protocol.catalog import Catalog
from deadheat_server.config.settings import Settings
from deadheat_server.core.counters import Counters
from deadheat_server.core.journal import Journal


class Services(Struct, frozen=True):
    settings: Settings
    catalog: Catalog
    counters: Counters
    journal: Journal
    random_bytes: Callable[[int], bytes]
    wall_ms: Callable[[], int]
    """Unix time, for dates and for whatever must outlast a restart. Unlike `now_ms`, it can jump."""
