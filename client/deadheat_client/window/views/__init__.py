"""How each game looks, by game id."""

from collections.abc import Mapping
from types import MappingProxyType

from deadheat_client.window.views.view import AnyView

VIEWS: Mapping[str, AnyView] = MappingProxyType({})
