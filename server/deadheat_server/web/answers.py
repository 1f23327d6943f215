"""What a route gives back."""

from msgspec import Struct, json

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.formats.codec import as_plain_text
from deadheat_protocol.language import capitalised, parts_of, retold

Headers = tuple[tuple[str, str], ...]

# The pages' content security policy. It allows WebAssembly, for Python, and any WebSocket host, since a match may be on
# a node that starts after the page has loaded.
_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self' 'wasm-unsafe-eval'; font-src 'self'; "
    "img-src 'self' data: blob:; connect-src 'self' ws: wss:; manifest-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_GUARDS: Headers = (
    ("Content-Security-Policy", _POLICY),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
)


class Page(Struct, frozen=True):
    status: int
    content_type: str
    body: bytes
    headers: Headers = ()

    def with_headers(self, *headers: tuple[str, str]) -> "Page":
        return Page(self.status, self.content_type, self.body, (*self.headers, *headers))


class RouteError(DeadHeatError):
    """A request that cannot be met: an HTTP status, a stable code, and a sentence for people."""

    def __init__(self, status: int, code: str, text: str, headers: Headers = ()) -> None:
        super().__init__(text)
        self.status, self.code, self.headers = status, code, headers
        self._text = text

    @property
    def words(self) -> str:
        """The sentence for a page, in its visitor's language."""
        return capitalised(retold(self._text, *parts_of(self._text)))


def not_found(text: str) -> RouteError:
    return RouteError(404, "not_found", text)


def bad_parameter(text: str) -> RouteError:
    return RouteError(400, "bad_parameter", text)


def answer(content_type: str, body: bytes, status: int = 200, *, cache: str = "no-store") -> Page:
    retry: Headers = (("Retry-After", "5"),) if status == 503 else ()
    return Page(status, content_type, body, (*_GUARDS, ("Cache-Control", cache), *retry))


def json_answer(value: object, status: int = 200) -> Page:
    return answer("application/json", json.encode(value, enc_hook=as_plain_text), status)


def problem(status: int, code: str, text: str) -> Page:
    return json_answer({"code": code, "error": text}, status)
