"""Takes the catalogue that `page/words.ts` has downloaded."""

from deadheat_client.browser.page_api import JsBytes
from deadheat_protocol.language import set_language
from deadheat_protocol.languages import from_catalogue


def speak(code: str, catalogue: JsBytes) -> None:
    set_language(from_catalogue(code, catalogue.to_bytes()))
