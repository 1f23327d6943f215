"""How each game looks, by game id."""

from deadheat_client.presentation.views.breakpoint import BreakpointView
from deadheat_client.presentation.views.groove import GrooveView
from deadheat_client.presentation.views.pendulum import PendulumView
from deadheat_client.presentation.views.view import AnyView

VIEWS: dict[str, AnyView] = {"breakpoint": BreakpointView(), "pendulum": PendulumView(), "groove": GrooveView()}
