"""The part of the form for a new tournament that says when it starts."""

from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from msgspec.structs import replace

from deadheat_client.presentation import theme
from deadheat_client.presentation.ui.controls import Slider, Toggle
from deadheat_client.presentation.ui.widgets import Stack
from deadheat_protocol.features.tournaments import Plan
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures

_DAYS = 29
_STEP = timedelta(minutes=15)
_STEPS_A_DAY = timedelta(days=1) // _STEP


class Timing:
    """A start time in the player's own time zone. It is tomorrow at 20:00 until they change it."""

    def __init__(self) -> None:
        self.scheduled = False
        self.day, self.step = 1, timedelta(hours=20) // _STEP
        self._today = date.today()

    @property
    def start(self) -> datetime:
        return datetime.combine(self._today, time()) + timedelta(days=self.day) + self.step * _STEP

    def layout(self) -> Stack:
        set_scheduled, set_day, set_step = (partial(setattr, self, name) for name in ("scheduled", "day", "step"))
        switch = Toggle("scheduled", tr("Start at a set time"), self.scheduled, set_scheduled, colour=theme.CYAN)
        if not self.scheduled:
            return Stack(switch)
        return Stack(
            switch,
            Slider("day", tr("Day"), self.day, range(_DAYS), set_day, figures.day_name(self.start)),
            Slider("time", tr("Time"), self.step, range(_STEPS_A_DAY), set_step, f"{self.start:%H:%M}"),
        )

    def applied(self, plan: Plan) -> Plan:
        if not self.scheduled:
            return plan
        return replace(plan, starts_at=f"{self.start.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}")
