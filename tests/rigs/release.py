"""What each release stored, as written by that release's own code.

In each folder, both stores and the backup hold the same, and the outbox holds one more result, which is `waiting.json`.
`routes.json` is what the release answered. For f77a641, `facts.json` has its players' keys, its codes and its cases.
"""

import json
import shutil
from pathlib import Path

FIRST, SECOND = RELEASES = "293f629", "f77a641"
FOLDER = Path(__file__).parents[1] / "released"
STORED = FOLDER / FIRST

# These grow with each day since the matches were played.
_AGEING = {"deviation", "provisional"}


def read_json(release, name):
    return json.loads((FOLDER / release / name).read_bytes())


def copy_of(name, to, release=FIRST):
    """Opening a stored file may migrate it."""
    source = FOLDER / release / name
    to.parent.mkdir(parents=True, exist_ok=True)
    return (shutil.copytree if source.is_dir() else shutil.copy)(source, to)


def as_released(today, released):
    """Today's answer, less the fields that the release did not have."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: released[key] if key in _AGEING else as_released(today[key], released[key]) for key in released}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return list(map(as_released, today, released))
    return today
