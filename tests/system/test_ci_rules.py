"""The suite's own guard: in CI a missing program must not pass unnoticed."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.rigs.processes import run


@pytest.mark.parametrize(("ci", "status", "summary"), [("true", 1, "1 failed, 1 error"), (None, 0, "2 skipped")])
def test_a_skip_fails_only_in_ci(tmp_path, ci, status, summary):
    shutil.copy(Path(__file__).parents[1] / "conftest.py", tmp_path)
    (tmp_path / "test_one.py").write_text("import pytest\ndef test(): pytest.skip('no such program')")
    (tmp_path / "test_all.py").write_text("import pytest\npytest.importorskip('no_such_module')")
    finished = run(sys.executable, "-m", "pytest", "-n1", "--color=no", env={"CI": ci}, cwd=tmp_path)
    assert finished.returncode == status
    assert summary in finished.stdout.splitlines()[-1]
