"""What CI relies on: the pins cover the project, and a missing program does not pass unnoticed."""

import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.rigs.processes import run

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("python", ["3.11", "3.15"])
@pytest.mark.parametrize("group", ["runtime", "build", "dev", "bench", "package"])
def test_every_dependency_is_pinned_to_a_version_that_it_allows(group, python):
    def applies(requirement):
        markers = {"python_version": python, "python_full_version": f"{python}.0"}
        return not requirement.marker or requirement.marker.evaluate(markers)

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wanted = map(Requirement, project["dependency-groups"].get(group, project["project"]["dependencies"]))
    pins = [*map(Requirement, (ROOT / "requirements" / f"{group}.txt").read_text("utf-8").splitlines())]
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins if applies(pin)}
    for need in wanted:
        if applies(need):
            assert need.name in versions, f"{need.name} is not pinned; run scripts/pin"
            assert versions[need.name] in need.specifier


@pytest.mark.parametrize(("ci", "status", "summary"), [("true", 1, "1 failed, 1 error"), (None, 0, "2 skipped")])
def test_a_skip_fails_only_in_ci(tmp_path, ci, status, summary):
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)
    (tmp_path / "test_one.py").write_text("import pytest\ndef test(): pytest.skip('no such program')")
    (tmp_path / "test_all.py").write_text("import pytest\npytest.importorskip('no_such_module')")
    finished = run(sys.executable, "-m", "pytest", "-n1" if ci else "-n0", "--color=no", env={"CI": ci}, cwd=tmp_path)
    assert finished.returncode == status
    assert summary in finished.stdout.splitlines()[-1]
