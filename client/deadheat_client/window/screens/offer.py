"""A match that the queue has found, to accept or decline."""

from math import ceil

import pygame

from deadheat_client.clock import local_ms
from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import columns
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import foot, sentence
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.ui import Ui
from deadheat_client.window.visit import Visit
from deadheat_protocol.messages import Accept, Cancel, Offer
from deadheat_protocol.timing import ACCEPT_MS

_STRAY_CLICK_MS = 400
"""A click this soon was aimed at the practice that the offer has just stopped."""


class OfferScreen(Screen):
    overlay = True
    refresh_ms = 100

    def __init__(self, app: App, visit: Visit, offer: Offer) -> None:
        super().__init__(app)
        self._visit, self._offer = visit, offer
        self._opened_ms = local_ms()
        app.sound.play("found")

    def update(self, now_ms: float) -> None:
        before, self._offer = self._offer, self._visit.now.status.offer or self._offer
        # When the other player declines, the next one's offer can follow with no gap.
        if self._offer.left_ms > before.left_ms:
            self.app.sound.play("found")

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        return event.type == pygame.MOUSEBUTTONDOWN and now_ms - self._opened_ms < _STRAY_CLICK_MS

    def draw(self, ui: Ui, now_ms: float) -> None:
        offer = self._offer
        inside = ui.dialog(760, 420, "MATCH FOUND", theme.GREEN)
        ui.text(games.title(offer.game).upper(), (inside.centerx, inside.y + 34), 56, anchor="center", bold=True)
        stakes = inside.x, inside.y + 78, inside.width, 64
        if offer.unrated:
            ui.paragraph(f"Unrated. {sentence(offer.unrated)}", stakes, colour=theme.ORANGE, centred=True)
        else:
            ui.paragraph("Rated", stakes, colour=theme.GOLD, centred=True)
        left_ms = max(offer.left_ms - (now_ms - self._visit.now.status_ms), 0)
        ui.bar((inside.x, inside.y + 160, inside.width, 8), left_ms / ACCEPT_MS, theme.GREEN)
        waiting = "Waiting for the other player" if offer.accepted else "Time to accept"
        ui.text(f"{waiting}: {ceil(left_ms / 1000)} s", (inside.centerx, inside.y + 200), anchor="center")
        accept, decline = columns(foot(inside), 2)
        # It stays a button, or a second Enter would fall on Decline.
        label = "Accepted" if offer.accepted else "Accept"
        ui.button(accept, label, lambda: self._visit.request(Accept()), colour=theme.GREEN, primary=True, key="Accept")
        ui.button(decline, "Decline", self.back, colour=theme.RED)

    def back(self) -> None:
        self._visit.request(Cancel())
        self.close()
