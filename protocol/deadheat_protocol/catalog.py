"""The games that a server or a client knows, by id."""

from collections.abc import Mapping
from types import MappingProxyType

from deadheat_protocol.games.breakpoint import Breakpoint
from deadheat_protocol.games.groove import Groove
from deadheat_protocol.games.pendulum import Pendulum
from deadheat_protocol.rules import AnyRules
from deadheat_protocol.traits import Traits

Catalog = Mapping[str, AnyRules]

_GAMES: tuple[AnyRules, ...] = (Breakpoint(), Pendulum(), Groove())

CATALOG: Catalog = MappingProxyType({rules.id: rules for rules in _GAMES})

_NO_TRAITS = Traits()


def traits_of(game: str, catalog: Catalog = CATALOG) -> Traits:
    """A game's traits, or the defaults if it declares none or is not in the catalog."""
    return getattr(catalog.get(game), "traits", _NO_TRAITS)
