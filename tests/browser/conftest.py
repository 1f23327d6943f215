from contextlib import ExitStack

import pytest

from tests.rigs.browser import UPRIGHT, Tab, launch_chromium, new_device, origin_of


@pytest.fixture(scope="module")
def chromium():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def new_tab(chromium):
    """`new_tab(server)` is a tab on a device of its own, which is a player of its own."""
    with ExitStack() as devices:
        yield lambda server, size=UPRIGHT: Tab(devices.enter_context(new_device(chromium, size)), origin_of(server))
