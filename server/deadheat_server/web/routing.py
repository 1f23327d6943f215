"""Which function answers a request."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from deadheat_protocol.language import sentence
from deadheat_server.web.answers import Page, RouteError
from deadheat_server.web.request import Request

Handler = Callable[..., Awaitable[Page]]
"""A route's function. It takes the request, and then what stood in each `{…}` of its pattern, trimmed and lower case.
"""
H = TypeVar("H", bound=Handler)


class Routes:
    """A table of URL patterns such as `/matches/{id}`. The first that was added and fits a request is used."""

    def __init__(self) -> None:
        self._table: list[tuple[str, list[str], Handler]] = []

    def get(self, pattern: str) -> Callable[[H], H]:
        """A decorator that adds a route for GET. The route answers HEAD too."""
        return self._adder("GET", pattern)

    def post(self, pattern: str) -> Callable[[H], H]:
        return self._adder("POST", pattern)

    def has(self, segments: Sequence[str]) -> bool:
        return any(_fit(pattern, segments) is not None for _, pattern, _ in self._table)

    async def answer(self, request: Request) -> Page:
        wanted = "GET" if request.method == "HEAD" else request.method
        allowed = []
        for method, pattern, handler in self._table:
            if (values := _fit(pattern, request.segments)) is None:
                continue
            if method == wanted:
                return await handler(request, *values)
            allowed.append("GET, HEAD" if method == "GET" else method)
        if allowed:
            methods = ", ".join(allowed)
            raise RouteError(405, "bad_method", f"only {methods} can be used here", (("Allow", methods),))
        if request.for_people:
            raise RouteError(404, "not_found", sentence("there is no such page; check the link"))
        names = dict.fromkeys(pattern[1] for _, pattern, _ in self._table if pattern[:1] == ["api"])
        raise RouteError(404, "not_found", f"there is no such route; /api/ has {', '.join(names)}")

    def _adder(self, method: str, pattern: str) -> Callable[[H], H]:
        def add(handler: H) -> H:
            self._table.append((method, [part for part in pattern.split("/") if part], handler))
            return handler

        return add


def _fit(pattern: Sequence[str], segments: Sequence[str]) -> list[str] | None:
    """The parts of a path that stand in the pattern's `{…}`, or None if the path does not fit the pattern."""
    if len(pattern) != len(segments):
        return None
    pairs = list(zip(pattern, segments, strict=True))
    if any(part != segment for part, segment in pairs if not part.startswith("{")):
        return None
    return [segment for part, segment in pairs if part.startswith("{")]
