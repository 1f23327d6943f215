"""The window's own loop and screens, on a simulated server. Set DEADHEAT_PICTURES to a folder to keep its pictures."""

import os
from pathlib import Path

import pygame

from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.visit import Visit
from deadheat_protocol.wire.api import Rooms, ServerInfo
from deadheat_server.features.rooms.feature import RoomFeature
from tests.rigs.models import ADDRESS, TownPlatform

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
        lobby = self.town.host.lobby
        self.platform.answers["/api/rooms"] = lambda _: Rooms(lobby.feature(RoomFeature).rooms.listed(10, 0))
        self.platform.answers["/api/server"] = lambda _: ServerInfo(
            "id", "", 1, (), 1, tuple(guest.player for guest in lobby.guests.values()), (), public=False
        )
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

    def check(self, picture):
        """No two texts of the screen on top overlap, and none leaves the window."""
        texts = self.desk.look()
        if PICTURES:
            pygame.image.save(self.desk.app.display.surface, Path(PICTURES, f"window-{picture}.png"))
        window = self.desk.app.display.surface.get_rect()
        assert [string for string, place in texts if string and not window.contains(place)] == []
        if not (self.desk.top.overlay or self.desk.app.toasts):
            boxes = [(string, pygame.Rect(place).inflate(-2, -8)) for string, place in texts if string.strip()]
            assert [
                (a, b) for at, (a, one) in enumerate(boxes) for b, other in boxes[:at] if one.colliderect(other)
            ] == []
