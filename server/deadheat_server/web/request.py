"""A request's path and parameters, checked."""

import re
from urllib.parse import parse_qsl, unquote

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.names import printable
from deadheat_server.web.answers import bad_parameter

DEFAULT_LIMIT = 50
MAX_LIMIT = 200
MAX_OFFSET = 10**9

ID = re.compile(r"[a-z0-9]{1,32}")


class Request:
    """A parameter that is empty counts as not given, and one that is unknown is ignored."""

    def __init__(self, target: str, host: str, address: str) -> None:
        path, _, query = target.partition("?")
        self.segments = [unquote(segment).strip().lower() for segment in path.split("/") if segment]
        self.host, self.address = host, address
        self._parameters = {name: value.strip().lower() for name, value in parse_qsl(query)}

    @property
    def offset(self) -> int:
        return self._number("offset", 0, 0, MAX_OFFSET)

    @property
    def limit(self) -> int:
        return self._number("limit", DEFAULT_LIMIT, 1, MAX_LIMIT)

    def game(self, catalog: Catalog) -> str | None:
        game = self._parameters.get("game")
        if game and game not in catalog:
            raise bad_parameter(f"there is no game called '{quoted(game)}'; use one of {', '.join(catalog)}")
        return game or None

    def player_id(self, name: str) -> str | None:
        typed = self._parameters.get(name)
        if typed and not ID.fullmatch(typed):
            raise bad_parameter(f"{name} cannot be '{quoted(typed)}'; use a player's id, as the rankings give it")
        return typed or None

    def _number(self, name: str, default: int, least: int, most: int) -> int:
        typed = self._parameters.get(name) or str(default)
        if not re.fullmatch(r"[0-9]{1,12}", typed) or not least <= int(typed) <= most:
            raise bad_parameter(f"{name} cannot be '{quoted(typed)}'; use a whole number from {least} to {most}")
        return int(typed)


def quoted(typed: str) -> str:
    """As much of what was typed as an error should repeat."""
    return printable(typed[:40])
