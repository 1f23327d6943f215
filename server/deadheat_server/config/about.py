"""The owner's own words, from the file that `--about` names."""

import json
import re
from pathlib import Path

from deadheat_protocol.names import printable

MAX_BYTES = 32 * 1024
LONGEST_WELCOME = 300


def read_about(path: str | None) -> list[list[str]]:
    """The file's paragraphs, each as its lines. Raises `ValueError` with the reason if it cannot be used."""
    if path is None:
        return []
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"{(error.strerror or 'cannot be read').lower()}; give the path of a text file") from error
    if len(data) > MAX_BYTES:
        raise ValueError(f"the file is over {MAX_BYTES // 1024} KB; shorten it")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ValueError("the file is not plain text; save it as UTF-8") from error
    text = "\n".join(printable(" ".join(line.split())) for line in text.splitlines()).strip()
    return [paragraph.split("\n") for paragraph in re.split(r"\n{2,}", text) if paragraph]


def welcome_of(paragraphs: list[list[str]]) -> str:
    """The first paragraph, cut short if it would crowd the lobby."""
    first = " ".join(paragraphs[0]) if paragraphs else ""
    return first if len(first) <= LONGEST_WELCOME else first[: LONGEST_WELCOME - 1].rstrip() + "…"
