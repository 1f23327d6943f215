"""A bot's plan, played the way a person plays."""

from bisect import bisect_left

from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.session import MatchSession

_STEP_MS = 0.25
_STEPS = 8192


class ByHand(Autopilot):
    """It presses as the picture reaches the time that the bot has planned, and that is handled at the next frame.

    So each stamp goes through the client's clock, with whatever messages came between the press and its handling.
    """

    def move(self, match: MatchSession, action: object, at_ms: int, now_ms: float) -> None:
        step = bisect_left(range(-_STEPS, 1), at_ms, key=lambda step: match.time(now_ms + step * _STEP_MS))
        match.press(action, now_ms + (step - _STEPS) * _STEP_MS)
