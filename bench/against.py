"""The `--against COMMIT` option, with which a benchmark measures an earlier commit beside today's code."""

import argparse
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parent.parent


def add_against(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--against", metavar="COMMIT", help="measure this commit too, in the same run")


@contextmanager
def trees(commit: str | None) -> Iterator[dict[str, Path]]:
    """By name, the source trees to measure: "today", and then the commit if there is one."""
    with tempfile.TemporaryDirectory() as folder:
        found = {"today": ROOT}
        if commit:
            archive, found[commit] = Path(folder, "tree.tar"), Path(folder, "tree")
            if subprocess.call(["git", "archive", "-o", archive, commit], cwd=ROOT):
                raise SystemExit(f"git cannot give commit {commit}; check it, or run git fetch --unshallow")
            shutil.unpack_archive(archive, found[commit])
        yield found


def environment_of(tree: Path) -> dict[str, str]:
    """The variables with which a Python process runs that tree's code."""
    return {"PYTHONPATH": os.pathsep.join(str(tree / part) for part in ("", "client", "protocol", "server"))}
