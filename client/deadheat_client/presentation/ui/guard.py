"""The one rule for stray presses: a press belongs to what was on the screen when the player began it.

A control that has just appeared, moved within its list or changed its meaning ignores presses for a moment, and looks
inactive meanwhile. Presses never prolong that moment.
"""

from collections.abc import Hashable
from math import inf

from deadheat_client.presentation.ui.controls import Control
from deadheat_client.presentation.ui.widgets import Widget

GUARD_MS = 400
"""Longer than a double tap, and than it takes to notice that the screen has changed."""
AFTER_PLAY_MS = 800
"""The guard on controls that interrupt a game. It is longer than the gap between two presses in any game."""
_JUST_PLAYED_MS = 1000
_JUST_TAPPED_MS = 2000
_TOP_SHARE = 0.25
_ASKED_MS = 150
"""A screen that changes this soon after a control was pressed is taken to be the answer to that press."""


class Guard:
    def __init__(self) -> None:
        self.played_ms = -inf
        """When a game was last taking the player's presses."""
        self.moved_ms = -inf
        """When the player last made a move in a game."""
        self.pressed_ms = -inf
        """When the player last worked a control."""
        self._tapped = -inf, 0.0
        self._screen: Hashable = None
        self._screen_ready_ms = 0.0
        self._controls: dict[str, tuple[Hashable, float]] = {}
        """By key, each control's meaning and the time from which it takes presses."""

    def watch(self, screen: Hashable, tree: Widget, now_ms: float) -> None:
        """Note what is on screen now. `screen` is anything that tells one screen from another."""
        interrupts_play = now_ms - self.played_ms < _JUST_PLAYED_MS and now_ms - self.pressed_ms > _ASKED_MS
        ready_ms = now_ms + (AFTER_PLAY_MS if interrupts_play else GUARD_MS)
        if screen != self._screen:
            self._screen, self._screen_ready_ms, self._controls = screen, ready_ms, {}
        before, self._controls = self._controls, {}
        for parent in tree.walk():
            for place, child in enumerate(parent.children):
                if isinstance(child, Control) and child.enabled:
                    meaning, known = (child.role, place), before.get(child.key)
                    self._controls[child.key] = known if known and known[0] == meaning else (meaning, ready_ms)

    def allows(self, key: str, began_ms: float) -> bool:
        """Whether a press that began then was meant for this control."""
        # A button that is pressed this soon after a move was only in the way of the next move.
        return self.is_ready(key, began_ms) and not 0 <= began_ms - self.moved_ms < GUARD_MS

    def is_ready(self, key: str, now_ms: float) -> bool:
        return key in self._controls and now_ms >= self._controls[key][1]

    def has_been_seen(self, began_ms: float) -> bool:
        """Whether a key that was pressed then, such as Escape, can have been meant for the present screen."""
        return began_ms >= self._screen_ready_ms

    def next_change_ms(self, after_ms: float) -> float:
        """When the next control becomes active, and so must be drawn again."""
        return min((ready_ms for _, ready_ms in self._controls.values() if ready_ms > after_ms), default=inf)

    def tapped(self, share_down: float, at_ms: float) -> None:
        """Note a click or a tap anywhere, by how far down the screen it was."""
        self._tapped = at_ms, share_down

    def taps_are_below_the_top(self, now_ms: float) -> bool:
        """Whether a dialog that nobody asked for must keep its buttons at the top, away from the player's taps."""
        at_ms, share_down = self._tapped
        is_tapping = now_ms - at_ms < _JUST_TAPPED_MS and share_down > _TOP_SHARE
        return is_tapping or now_ms - self.played_ms < _JUST_TAPPED_MS
