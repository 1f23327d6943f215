"""Every test here runs on SQLite and on a real Redis."""

import pytest

from tests.rigs.stores import KINDS, opened, store_settings


@pytest.fixture(params=KINDS)
def settings(request, tmp_path):
    with store_settings(request.param, tmp_path) as settings:
        yield settings


@pytest.fixture
async def store(settings):
    async with opened(settings) as store:
        yield store
