"""Hatchling's build hook, which puts the bundle in every wheel and editable install."""

import os
import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if os.environ.get("DEADHEAT_NO_BUNDLE"):
            return
        # The window and the server are of use without the browser, so a failure here does not stop the install.
        if subprocess.call([sys.executable, "scripts/bundle"], cwd=self.root, stdin=subprocess.DEVNULL):
            self.app.display_warning("Dead Heat is being installed without its browser client; see above")
