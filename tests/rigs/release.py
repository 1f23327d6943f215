"""The released Dead Heat: what it stored, and its commands, installed from the repository's history."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from tests.rigs.processes import PATIENCE_S

COMMIT = "293f629"
ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests" / "released" / COMMIT
"""Both stores and the backup hold the same seven matches. The outbox holds an eighth."""
ROUTES = json.loads((STORED / "routes.json").read_bytes())
"""What the release answered, by target."""

# These grow with each day since the matches were played.
_AGEING = {"deviation", "provisional"}


def install_release(folder):
    """The environment in which `CLIENT` and `SERVER` are the release's. Processes may share the folder."""
    source, packages = folder / "source.zip", folder / "packages"
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock"):
        if not packages.exists():
            if subprocess.call(["git", "-c", "safe.directory=*", "archive", "-o", source, COMMIT], cwd=ROOT):
                pytest.skip(f"needs commit {COMMIT}; run git fetch --unshallow")
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
            subprocess.run([*pip, "--target", packages, source], check=True, timeout=PATIENCE_S)
    return {"PYTHONPATH": str(packages)}


def copy_of(name, to):
    """Opening a stored file may migrate it."""
    to.parent.mkdir(parents=True, exist_ok=True)
    return (shutil.copytree if (STORED / name).is_dir() else shutil.copy)(STORED / name, to)


def as_released(today, released):
    """Today's answer, less the fields that the release did not have."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: released[key] if key in _AGEING else as_released(today[key], released[key]) for key in released}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return list(map(as_released, today, released))
    return today
