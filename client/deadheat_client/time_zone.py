"""The name of this computer's time zone, in which a repeating tournament keeps its hour."""

import os
import sys
from importlib import import_module


def zone_name() -> str | None:
    """An IANA name such as Europe/Paris. None where the system has none, as on Windows."""
    if sys.platform == "emscripten":
        return str(import_module("js").Intl.DateTimeFormat().resolvedOptions().timeZone)
    named = os.environ.get("TZ", "").lstrip(":")
    if named and not named.startswith("/"):
        return named
    return os.path.realpath(named or "/etc/localtime").partition("/zoneinfo/")[2] or None
