"""Reading a widget tree as a player would, and a pseudo-language that shows which text is marked for translation."""

import re
from gettext import NullTranslations
from math import ceil

from deadheat_client.presentation.ui.controls import Control, TableRow
from deadheat_client.presentation.ui.widgets import NameTag
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.language import Language


def words_in(widget):
    """Every string that a widget shows, in reading order."""
    for each in widget.walk():
        yield from filter(None, (getattr(each, name, "") for name in ("title", "note", "words", "submit", "shown")))
        if isinstance(each, Control) and each.label:
            yield each.label
        yield from filter(None, (*getattr(each, "heads", ()), *getattr(each, "headings", ())))
        yield from getattr(each, "options", {}).values()
        if isinstance(each, NameTag):
            yield str(each.name)


def names_of_control(control):
    """What a test may call a control: its key, its label, or its subject."""
    return [*filter(None, (control.key, control.label, control.subject, getattr(control, "submit", "")))]


def rows_in(widget):
    return [[*words_in(each)] for each in widget.walk() if isinstance(each, TableRow)]


class Pseudo(NullTranslations):
    """Puts each message in brackets, and makes it 40% longer with words of its own."""

    def gettext(self, message):
        filler = ("ÿÿÿÿÿÿÿ " * 40)[: max(0, ceil(0.4 * len(re.sub(r"\{\w+\}", "", message))) - 2)]
        return f"«{message}{' ' if len(filler) > 4 else ''}{filler[len(filler) > 4 :].strip()}»"

    def ngettext(self, one, several, count):
        return self.gettext(one if count == 1 else several)


PSEUDO = Language("en-XA", Pseudo())


def unmarked(text, allowed=()):
    """The words of a text in the pseudo-language that did not go through translation, apart from the
    `allowed` names.
    """
    while (outer := re.sub("«[^«»]*»", " ", text)) != text:
        text = outer
    # Links, codes, tags, and the name that a server gives to a player who has none.
    text = re.sub(r"https?://\S+|Player \w{4}\b|#\w+|\b[0-9A-Z]{4}(-[0-9A-Z]{2,4})+\b|\b[FHKLMQRWXYZ]{4}\b", " ", text)
    for name in sorted((*allowed, *(rules.title for rules in CATALOG.values()), "Dead Heat"), key=len, reverse=True):
        text = re.sub(re.escape(name), " ", text, flags=re.IGNORECASE)
    return re.findall(r"[^\W\d_]{2,}", text)
