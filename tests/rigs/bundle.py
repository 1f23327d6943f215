"""The browser's bundle, kept up to date for tests."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).parents[2]

USERS_ENVIRONMENT = dict(os.environ)
"""As it was before the tests moved the home folder, which holds the bundler's cache and npm's and pip's settings."""


@cache
def build_bundle():
    """Instant if no source has changed, and a few seconds if one has."""
    with FileLock(ROOT / ".venv.lock"):
        subprocess.run([sys.executable, ROOT / "scripts" / "bundle"], env=USERS_ENVIRONMENT, check=True)
