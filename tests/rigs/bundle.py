"""The browser's bundle, kept up to date for tests."""

import os
import shutil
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
    """Instant if no source has changed, and a few seconds if one has. It fetches axe-core too."""
    build = "from bundler import bundle, tools; bundle.build(); tools.developer_packages()"
    with FileLock(ROOT / ".venv.lock"):
        subprocess.run([sys.executable, "-c", build], cwd=ROOT, env=USERS_ENVIRONMENT, check=True)


def copy_of_source(folder):
    """Just what the Dockerfile's build is given, with no bundle yet."""
    allowed = [line[1:] for line in (ROOT / ".dockerignore").read_text("utf-8").splitlines() if line.startswith("!")]
    for name in allowed:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "bundle"))
        else:
            shutil.copy(ROOT / name, folder / name)
    return folder
