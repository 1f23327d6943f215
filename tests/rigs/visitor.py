"""The window's own loop and screens, on a simulated server. Set DEADHEAT_PICTURES to a folder to keep its pictures."""

import os
from pathlib import Path

import pygame

from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.visit import Visit
from tests.rigs.models import ADDRESS, TownPlatform, answer_from

PICTURES = os.environ.get("DEADHEAT_PICTURES")


class Visitor:
    """The desk, in a lobby of the town, with one clock for both."""

    def __init__(self, desk, monkeypatch, town):
        self.desk, self.town = desk, town
        self.platform = TownPlatform(self.town, "Ada", "broadband")
        desk.stop_clock()
        desk.now_ms = 0
        for name in ("connect", "fetch"):
            monkeypatch.setattr(desk.app.platform, name, getattr(self.platform, name))
        answer_from(town, self.platform)
        self.visit = Visit(desk.app.platform, ADDRESS, desk.app.name)
        self.lobby = desk.open(LobbyModel(desk.app, self.visit))
        self.run(500)

    def run(self, ms):
        for _ in range(ms // 100):
            self.town.run(100)
            self.catch_up()

    def catch_up(self):
        """Draw one frame, at the town's time."""
        self.desk.now_ms = self.town.world.now_ms
        self.desk.app.step()

    def click(self, *keys):
        for key in keys:
            self.desk.click(key)
            self.run(300)

    def picture(self, name):
        if PICTURES:
            self.desk.look()
            pygame.image.save(self.desk.app.display.surface, Path(PICTURES, f"window-{name}.png"))

    def check(self, picture):
        self.run(500)
        self.picture(picture)
        assert self.desk.misfits() == []
