"""An HTTP request, with its parameters checked."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.language import sentence
from deadheat_protocol.names import printable
from deadheat_server.web.answers import bad_parameter

DEFAULT_LIMIT = 50
MAX_LIMIT = 200
MAX_OFFSET = 10**9
MAX_SEARCH = 100

ID = re.compile(r"[a-z0-9]{1,32}")


class Request:
    """An HTTP request. A parameter that is empty counts as not given, and one that is unknown is ignored."""

    def __init__(
        self, target: str, headers: Mapping[str, str], address: str, method: str = "GET", body: bytes = b""
    ) -> None:
        """`target` is the path and query, the headers' names are in lower case, and `address` is who is asking."""
        self.target, self.address, self.method = target, address, method
        self.path, _, self._query = target.partition("?")
        self.segments = _segments(self.path)
        self._headers, self._body = headers, body
        self._parameters = {name: value.strip() for name, value in parse_qsl(self._query)}

    def below(self, root: str) -> "Request":
        """The same request with the site's path prefix taken off the start of its path, if it is there."""
        start = _segments(root)
        if self.segments[: len(start)] != start:
            return self
        rest = [segment for segment in self.path.split("/") if segment][len(start) :]
        target = f"/{'/'.join(rest)}?{self._query}".removesuffix("?")
        return Request(target, self._headers, self.address, self.method, self._body)

    @property
    def for_people(self) -> bool:
        return self.segments[:1] != ["api"]

    def header(self, name: str) -> str:
        return self._headers.get(name.lower(), "")

    def form(self) -> dict[str, str]:
        """The fields of a form that was posted."""
        return dict(parse_qsl(self._body.decode(errors="replace")))

    def text(self, name: str) -> str:
        """A query parameter as it was typed, trimmed."""
        return self._parameters.get(name, "")

    @property
    def offset(self) -> int:
        return self._number("offset", 0, 0, MAX_OFFSET)

    @property
    def limit(self) -> int:
        return self._number("limit", DEFAULT_LIMIT, 1, MAX_LIMIT)

    @property
    def search(self) -> str:
        if len(self.text("search")) > MAX_SEARCH:
            raise bad_parameter(
                sentence("a search has at most {max_search} characters; type a part of the name", max_search=MAX_SEARCH)
            )
        return self.text("search")

    def game(self, catalog: Catalog) -> str | None:
        game = self.text("game").lower()
        if game and game not in catalog:
            raise bad_parameter(
                sentence(
                    "there is no game called '{game}'; use one of {catalog}",
                    game=quoted(game),
                    catalog=", ".join(catalog),
                )
            )
        return game or None

    def player_id(self, name: str) -> str | None:
        typed = self.text(name).lower()
        if typed and not ID.fullmatch(typed):
            raise bad_parameter(
                sentence(
                    "{name} cannot be '{typed}'; use a player's id, as the rankings give it",
                    name=name,
                    typed=quoted(typed),
                )
            )
        return typed or None

    def _number(self, name: str, default: int, least: int, most: int) -> int:
        typed = self.text(name) or str(default)
        if not re.fullmatch(r"[0-9]{1,12}", typed) or not least <= int(typed) <= most:
            raise bad_parameter(
                sentence(
                    "{name} cannot be '{typed}'; use a whole number from {least} to {most}",
                    name=name,
                    typed=quoted(typed),
                    least=least,
                    most=most,
                )
            )
        return int(typed)


def quoted(typed: str) -> str:
    """The start of what a visitor typed, short enough for an error message to repeat."""
    return printable(typed[:40])


def _segments(path: str) -> list[str]:
    return [unquote(segment).strip().lower() for segment in path.split("/") if segment]
