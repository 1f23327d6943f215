"""Translating what players read. Text is marked for gettext as whole sentences, with named arguments in braces.

`tr` and `trn` translate at once. `tr_later` marks a constant, which is given to `tr` where it is shown. `sentence` is
for the server's refusals, which each client translates for itself. Logs and `admin` use none of them.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations
from typing import NamedTuple


class Language(NamedTuple):
    code: str = "en"
    translations: NullTranslations = NullTranslations()
    group: str = ","
    """What separates the thousands of a number."""
    point: str = "."
    """What comes before the decimals of a number."""


_of_process = [Language()]
_of_reader: ContextVar[Language | None] = ContextVar("language", default=None)


def language() -> Language:
    return _of_reader.get() or _of_process[0]


def set_language(chosen: Language) -> None:
    """Choose the language of this whole process, as a client does."""
    _of_process[0] = chosen


@contextmanager
def speaking(chosen: Language) -> Iterator[None]:
    """Use a language in this task or thread alone, as a server does for one visitor's page."""
    token = _of_reader.set(chosen)
    try:
        yield
    finally:
        _of_reader.reset(token)


def tr(message: str, /, **arguments: object) -> str:
    """The message in the reader's language. Arguments that are whole numbers are written as `number` does."""
    translated = language().translations.gettext(message) if message else ""
    return translated.format_map(written(arguments)) if arguments else translated


def trn(one: str, several: str, count: int, /, **arguments: object) -> str:
    """The form of a message that suits `count`, which it may name as `{count}`."""
    return language().translations.ngettext(one, several, count).format_map(written({"count": count, **arguments}))


def tr_later(message: str) -> str:
    return message


def number(value: float, decimals: int = 0) -> str:
    marks = language()
    return f"{value:,.{decimals}f}".translate({ord(","): marks.group, ord("."): marks.point})


def written(arguments: Mapping[str, object]) -> dict[str, object]:
    return {name: number(value) if type(value) is int else value for name, value in arguments.items()}


def capitalised(message: str) -> str:
    """An error's message, which is worded to follow a command's name, made to stand alone."""
    return message[0].upper() + message[1:] if message.partition(" ")[0].isalpha() else message


class Sentence(str):
    """English text that remembers its message and arguments, so that someone else can translate it."""

    key: str
    arguments: dict[str, str]


def sentence(message: str, /, **arguments: object) -> Sentence:
    texts = {name: str(value) for name, value in arguments.items()}
    made = Sentence(message.format_map(texts))
    made.key, made.arguments = message, texts
    return made


def parts_of(text: str) -> tuple[str, dict[str, str]]:
    """The key and arguments by which to translate a text. Unless it is a `Sentence`, it is its own key."""
    return (text.key, text.arguments) if isinstance(text, Sentence) else (text, {})


def retold(english: str, key: str, arguments: Mapping[str, str]) -> str:
    """A server's sentence in the reader's language, or else in the English that came with it."""
    if (translated := tr(key)) == key:
        return english
    # The key is another program's, so it is never given to `format`.
    head, *fields = translated.split("{")
    return head + "".join(arguments.get(name, "") + rest for name, _, rest in (each.partition("}") for each in fields))
