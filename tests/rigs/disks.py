"""A real, small file system, which a test can fill or make read-only."""

import os
import subprocess
from contextlib import suppress

import pytest


class SmallDisk:
    """`with SmallDisk(folder) as disk:` mounts it on `disk.folder`."""

    def __init__(self, folder, megabytes=4):
        self.folder, self._megabytes = folder, megabytes
        self._filler = folder / "filler"

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        mount = ["mount", "-t", "tmpfs", "-o", f"size={self._megabytes}m", "deadheat-test", self.folder]
        if os.geteuid() != 0 or subprocess.call(mount):
            pytest.skip("needs to mount a tmpfs: run as root on Linux; a container needs --privileged")
        return self

    def __exit__(self, *_):
        subprocess.run(["umount", "--lazy", self.folder], check=True)

    def fill(self):
        with self._filler.open("ab", buffering=0) as file, suppress(OSError):
            while True:
                file.write(bytes(4096))

    def free(self):
        self._filler.unlink()

    def make_read_only(self):
        subprocess.run(["mount", "-o", "remount,ro", self.folder], check=True)
