"""The games that a server or a client knows, by id."""

from collections.abc import Mapping
from types import MappingProxyType

from deadheat_protocol.rules import AnyRules

Catalog = Mapping[str, AnyRules]

CATALOG: Catalog = MappingProxyType({})
