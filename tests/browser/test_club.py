"""A tournament that is scheduled in a browser, in the viewer's own time zone."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.rigs.browser import UPRIGHT, Tab, new_device, origin_of
from tests.rigs.processes import SERVER, ServerProcess, run

pytestmark = pytest.mark.linux

ZONE = "Asia/Kathmandu"


def test_a_moderator_schedules_a_weekly_tournament_which_then_leads_the_home_page(chromium, tmp_path):
    with ServerProcess("--data-dir", tmp_path) as server, new_device(chromium, timezone_id=ZONE) as device:
        tab = Tab(device, origin_of(server)).open(name="Mo")
        tab.press("Tournaments")
        (owner,) = server.get("/api/server")["players"]
        assert run(*SERVER, "admin", "moderator", owner["id"], "--data-dir", tmp_path).returncode == 0
        tab.press("New tournament")
        tab.page.get_by_text("Start at a set time").click()
        tab.page.get_by_text("Every week").click()
        tab.check("club-form", [UPRIGHT])
        tab.press("Create")
        tab.wait_text("20:00, among those who are here then")
        tab.check("club-scheduled", [UPRIGHT])
        (made,) = server.get("/api/tournaments")["tournaments"]
        for zone in (ZONE, made["zone"]):
            assert f"{datetime.fromisoformat(made['starts_at']).astimezone(ZoneInfo(zone)):%H:%M}" == "20:00"
        tab.page.goto(tab.origin)
        assert "8:00" in tab.page.locator("#coming time").inner_text()
