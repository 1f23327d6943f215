"""Reporting a player, and being held, in the window against a real server."""

import asyncio
import os
from pathlib import Path

import pygame

from deadheat_client.address import parse_address
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.report_player import report_action
from deadheat_client.presentation.screens.visit import Visit
from deadheat_protocol.match.results import Player
from tests.rigs.processes import SERVER, ServerProcess, run
from tests.rigs.records import NOON_S, record
from tests.rigs.site import ADA, CROWD
from tests.rigs.stores import opened, store_settings

PICTURES = os.environ.get("DEADHEAT_PICTURES")


def test_player_reads_that_they_are_held_and_reports_another_from_the_rankings(desk, tmp_path):
    you = Player(desk.profile.player_id, "Zed", False)

    async def fill(settings):
        async with opened(settings) as store:
            await store.record_results([record(ADA, you), record(you, ADA), record(you, ADA)])
            await store.hold(you.id, NOON_S)

    def keep_picture(name):
        if PICTURES:
            desk.look()
            pygame.image.save(desk.app.display.surface, Path(PICTURES, f"window-{name}.png"))

    with store_settings("sqlite", tmp_path) as settings:
        asyncio.run(fill(settings))
        with ServerProcess("--store", settings.store) as server:
            address = parse_address(server.url)
            lobby = desk.open(LobbyModel(desk.app, Visit(desk.app.platform, address, you.name)))
            desk.wait_text("A moderator can clear this")
            keep_picture("held")
            desk.click("OK")
            desk.click("Rankings")
            desk.wait_text("You are off the rankings")
            desk.click(ADA.id)
            desk.wait_text("Your record against them")
            keep_picture("profile")
            desk.click("Report")
            keep_picture("report")
            desk.click("Spoiling matches")
            desk.wait_text("Your report is with this server's moderators")

            report_action(lobby, address, CROWD[1:]).run()
            keep_picture("report-who")
            desk.click(ADA.id)
            desk.click("Their name")
            desk.wait(lambda: "their name" in run(*SERVER, "admin", "reports", "--store", settings.store).stdout, "it")
        assert (
            "Zed reported them for spoiling matches"
            in run(*SERVER, "admin", "reports", "--store", settings.store).stdout
        )
