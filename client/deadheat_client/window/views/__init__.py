"""How each game looks, by game id."""

from collections.abc import Mapping
from types import MappingProxyType

from deadheat_client.window.views.breakpoint import BreakpointView
from deadheat_client.window.views.groove import GrooveView
from deadheat_client.window.views.pendulum import PendulumView
from deadheat_client.window.views.view import AnyView

VIEWS: Mapping[str, AnyView] = MappingProxyType(
    {"breakpoint": BreakpointView(), "pendulum": PendulumView(), "groove": GrooveView()}
)
