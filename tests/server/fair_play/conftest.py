import asyncio

import pytest

from deadheat_server.cli import main
from tests.rigs.stores import KINDS, opened, store_settings


@pytest.fixture(params=KINDS[:1])
def settings(request, tmp_path):
    with store_settings(request.param, tmp_path) as settings:
        yield settings


@pytest.fixture
async def store(settings):
    async with opened(settings) as store:
        yield store


@pytest.fixture
def admin(store, settings, capsys):
    """Runs the admin command on the store, and gives what it printed."""

    async def run(*arguments, status=0, store=settings.store):
        assert await asyncio.to_thread(main, ["admin", *map(str, arguments), "--store", store]) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run
