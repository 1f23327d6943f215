"""The rankings, a profile, a report and a hold, in the browser."""

import asyncio

import pytest

from deadheat_protocol.names import tag
from tests.rigs.processes import SERVER, ServerProcess, run
from tests.rigs.site import ADA, HOSTILE, season
from tests.rigs.stores import opened, store_settings

pytestmark = pytest.mark.linux


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    async def fill():
        async with opened(settings) as store:
            await store.record_results(season(60))

    with store_settings("sqlite", tmp_path_factory.mktemp("store")) as settings:
        asyncio.run(fill())
        yield settings.store


def test_player_goes_from_the_rankings_to_a_profile_reports_it_and_is_told_of_a_hold(store, new_tab):
    with ServerProcess("--store", store) as server:
        tab = new_tab(server).open(name="Zed")
        tab.press("Rankings")
        tab.wait_text(HOSTILE)
        tab.check("rankings")
        tab.press(f"#{tag(ADA.id)}", exact=False)
        tab.wait_text("Matches")
        tab.check("profile")
        tab.press("Report")
        tab.check("report")
        tab.press("Cheating")
        tab.wait_text("Your report is with this server's moderators")
        assert "Zed reported them for cheating" in run(*SERVER, "admin", "reports", "--store", store).stdout

        tab.press("Back")
        tab.press("Back")
        assert run(*SERVER, "admin", "hold", "Zed", "--store", store).returncode == 0
        tab.wait_text("A moderator can clear this")
        tab.press("OK")
        tab.press("On hold")
        tab.check("held")
