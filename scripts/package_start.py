"""Runs first in each program of the download, so that what it starts, such as a browser, uses its own libraries."""

import os
import sys

if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if users_own := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = users_own
    # A bot is this same program, and would otherwise count on inheriting the path that was just taken away.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
