"""Which language a visitor reads: the link's `?lang=`, or else the one that they chose, or else their browser's."""

import json
import re
from functools import cache

from deadheat_protocol.languages import FOLDER, first_spoken
from deadheat_server.web.answers import Page
from deadheat_server.web.request import Request

_COOKIE = "deadheat_language"
_KEPT_S = 400 * 86_400
_CHOSEN = re.compile(rf"(?:^|;)\s*{_COOKIE}=(\w+)")


def language_of(request: Request) -> str:
    # Browsers list their languages in order of preference, so the weights add nothing.
    accepted = [each.partition(";")[0] for each in request.header("accept-language").split(",")]
    return first_spoken([request.text("lang"), *_CHOSEN.findall(request.header("cookie")), *accepted]) or "en"


def with_choice_kept(page: Page, request: Request, root: str) -> Page:
    """`?lang=CODE&keep=1` makes that language the visitor's choice for every page."""
    if not (request.text("keep") and (code := first_spoken([request.text("lang")]))):
        return page
    return page.with_headers(("Set-Cookie", f"{_COOKIE}={code}; Max-Age={_KEPT_S}; Path={root or '/'}; SameSite=Lax"))


@cache
def loading_words(code: str) -> dict[str, str]:
    """The translations that a page's TypeScript needs before Python is up, or if it fails."""
    return {} if code == "en" else json.loads((FOLDER / f"{code}.json").read_bytes())
