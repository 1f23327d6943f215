"""The server's features, one folder each. A feature is listed here and nowhere else.

The server looks in each folder for these files, none of which is required:

    feature.py    join(lobby, services) adds the feature to a new lobby
    routes.py     add_routes(site, lobby) adds its pages and JSON, which use its templates/ and static/
    jobs.py       jobs(store, lobby, services) gives its background jobs
    commands.py   add_commands(commands) adds its admin commands
    upgrade.py    upgrade(store) runs once for each store, before any lobby loads from it
    personal.py   export(store, player_id) adds to a player's export; forget(store, player_id) runs at their deletion

Those five, and `stored.py`, which they may share, are the only files of a feature that may do I/O. Everything else is
rules, which are handed the time and say what to send. Each of the files may be a package.
"""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

FEATURES = (
    "inputs",
    "rooms",
    "queue",
    "social",
    "friends",
    "ghosts",
    "tournaments",
    "daily",
    "fair_play",
    "accounts",
    "tv",
    "about",
    "seasons",
    "previews",
    "announcements",
)
"""The features, in the order in which they join a lobby. A feature may use those before it."""

FOLDERS = tuple(Path(__file__).with_name(feature) for feature in FEATURES)


def functions(module: str, function: str) -> dict[str, Any]:
    """By feature, the function of this name from each feature that has it in the module."""
    modules = {feature: f"{__name__}.{feature}.{module}" for feature in FEATURES}
    found = {feature: import_module(name) for feature, name in modules.items() if find_spec(name)}
    return {feature: getattr(each, function) for feature, each in found.items() if hasattr(each, function)}
