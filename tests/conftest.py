"""What holds for every test: nothing of the user's is touched, cases are seeded, and in CI nothing is skipped."""

import os
import signal
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

IN_CI = os.environ.get("CI", "").lower() in {"true", "1"}
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("DEADHEAT_CASES", "100")),
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def move_home(patch, home):
    for variable in ("HOME", "USERPROFILE"):
        patch.setenv(variable, str(home))
    for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        patch.setenv(variable, str(home / "data"))


def pytest_configure(config):
    # A shell starts a background job with SIGINT ignored, and the tests' children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "linux: needs Linux, or a program that only Linux has; deselected elsewhere")


@pytest.fixture(scope="session", autouse=True)
def plain_environment(tmp_path_factory):
    """Also covers the servers and windows that a module's tests share."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in list(os.environ):
            if variable.startswith("DEADHEAT_") or variable.lower().endswith("_proxy"):
                patch.delenv(variable)
        patch.setenv("DEADHEAT_NO_DISCOVERY", "1")
        homes = tmp_path_factory.mktemp("homes")
        move_home(patch, homes)
        yield homes


@pytest.fixture(autouse=True)
def home(plain_environment):
    """An empty home folder, which holds the default profile and the server's default data."""
    folder = Path(tempfile.mkdtemp(dir=plain_environment))
    with pytest.MonkeyPatch.context() as patch:
        move_home(patch, folder)
        yield folder


def pytest_collection_modifyitems(config, items):
    if sys.platform != "linux":
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("linux")])
        items[:] = [item for item in items if not item.get_closest_marker("linux")]


def failed_if_skipped_in_ci(report):
    if IN_CI and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"with CI=true nothing may be skipped. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return failed_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return failed_if_skipped_in_ci((yield))
