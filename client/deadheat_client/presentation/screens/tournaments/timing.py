"""The part of the form for a new tournament that says when it starts."""

from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from msgspec.structs import replace

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Choice, Slider, Toggle
from deadheat_client.presentation.ui.widgets import Stack, muted
from deadheat_client.time_zone import zone_name
from deadheat_protocol.features.tournaments import MayRepeat, Plan, Repeat
from deadheat_protocol.language import tr
from deadheat_protocol.text.tournament_words import start_day

_DAYS = 29
_MINUTES = 0, 15, 30, 45


class Timing:
    """A start time in the player's own time zone. It is tomorrow at 20:00 until they change it."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self.repeat: Repeat | None = None
        self.scheduled = False
        self.day, self.hour, self.minute = 1, 20, 0
        self._today = date.today()
        self._zone = zone_name() or "UTC"

    @property
    def start(self) -> datetime:
        return datetime.combine(self._today + timedelta(days=self.day), time(self.hour, self.minute))

    @property
    def _may_repeat(self) -> bool:
        right = self._visit.latest(MayRepeat)
        return right is not None and right.allowed

    def layout(self) -> Stack:
        set_scheduled, set_day, set_hour, set_minute = (
            partial(setattr, self, name) for name in ("scheduled", "day", "hour", "minute")
        )
        switch = Toggle("scheduled", tr("Start at a set time"), self.scheduled, set_scheduled, colour=theme.CYAN)
        if not self.scheduled:
            return Stack(switch)
        repeats = {None: tr("Once"), "daily": tr("Every day"), "weekly": tr("Every week")}
        return Stack(
            switch,
            Slider("day", tr("Day"), self.day, range(_DAYS), set_day, start_day(self.start)),
            Slider("hour", tr("Time"), self.hour, range(24), set_hour, f"{self.start:%H:%M}"),
            Choice("minute", tr("Minutes"), {each: f":{each:02}" for each in _MINUTES}, self.minute, set_minute),
            self._may_repeat and Choice("repeat", tr("Repeat"), repeats, self.repeat, partial(setattr, self, "repeat")),
            self._may_repeat
            and self.repeat
            and muted(tr("It keeps its hour in the time zone {zone}.", zone=self._zone)),
        )

    def applied(self, plan: Plan) -> Plan:
        if not self.scheduled:
            return plan
        if self.repeat and self._may_repeat:
            plan = replace(plan, repeat=self.repeat, zone=self._zone)
        return replace(plan, starts_at=f"{self.start.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}")
