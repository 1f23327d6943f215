"""The words of a letter in an inbox."""

import re

from deadheat_protocol.features.social import InboxItem
from deadheat_protocol.language import tr
from deadheat_protocol.names import printable
from deadheat_protocol.text.people import listed
from deadheat_protocol.text.results import isolated


def letter_words(item: InboxItem) -> str:
    """A letter's text in the reader's language."""
    arguments = {name: printable(value) for name, value in item.arguments.items()}
    if item.sender:
        arguments["name"] = isolated(listed([item.sender], always_tagged=True)[0])
    # The key is another program's, so it is never given to `format`.
    return re.sub(r"\{(\w+)\}", lambda field: arguments.get(field[1], ""), tr(item.key))
