"""Fitting text into lines, by whatever measures it."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache

LINE_HEIGHT = 1.4
SMALLEST_SHARE = 0.6
ELLIPSIS = "…"
_JOINER = "\u200d"
_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
"""Japanese and Chinese, which have no spaces, and are broken between any two characters."""
_ENDS_NO_LINE = "「『（(\u2068 "
_BEGINS_NO_LINE = "、。，．・：；？！」』）ー〜々ぁぃぅぇぉっゃゅょァィゥェォッャュョ…,.:;?!)%\u3099\u309a\ufe0f\u2069"
_BEFORE_SPACE = r"(?= )(?!(?<=\d) [^\W\d]{1,3}\b)"
"""A number keeps a short word after it, such as its unit."""
_BREAKS = re.compile(
    f"{_BEFORE_SPACE}|(?:(?<=[{_UNSPACED}])|(?=[{_UNSPACED}]))(?<![{_ENDS_NO_LINE}])(?![{_BEGINS_NO_LINE}])"
)

Measure = Callable[[str, float], float]
"""The width of a string at a size, such as `Painter.text_width`."""


@lru_cache(maxsize=1024)
def shrunk(width: Measure, string: str, size: float, max_width: float) -> float:
    """The size at which a string fits on one line, but no less than `SMALLEST_SHARE` of the one that was asked for."""
    least = size * SMALLEST_SHARE
    while size - 1 >= least and width(string, size) > int(max_width):
        size = max(least, min(size - 1, int(size * max_width / width(string, size)) + 1))
    return size


@lru_cache(maxsize=1024)
def fit(width: Measure, string: str, size: float, max_width: float) -> str:
    """As much of the string as fits, with an ellipsis if that is not all of it."""
    if width(string, size) <= max_width:
        return string
    return _head(width, string, size, max_width - width(ELLIPSIS, size)).rstrip() + ELLIPSIS


@lru_cache(maxsize=2048)
def wrap(width: Measure, string: str, size: float, max_width: float) -> tuple[str, ...]:
    """The string in lines that fit, broken between words where it can be."""
    lines: list[str] = []
    for paragraph in string.split("\n"):
        line = ""
        # A space that does not break, as within a Russian number, stays.
        for piece in _BREAKS.split(re.sub(" +", " ", paragraph).strip()):
            if line and width(line + piece, size) > max_width:
                lines.append(line)
                line = ""
            line = (line + piece).lstrip()
            while width(line, size) > max_width and len(line) > 1:
                lines.append(_head(width, line, size, max_width) or line[0])
                line = line[len(lines[-1]) :].lstrip()
        lines.append(line)
    return tuple(lines)


def clusters(string: str) -> Iterator[str]:
    """The string in pieces that must stay whole: a letter with its marks, or a joined emoji."""
    cluster = ""
    for character in string:
        if cluster and not _continues(cluster, character):
            yield cluster
            cluster = ""
        cluster += character
    if cluster:
        yield cluster


def _continues(cluster: str, character: str) -> bool:
    if unicodedata.category(character) in {"Mn", "Mc", "Me", "Cf"} or cluster.endswith(_JOINER):
        return True
    skin_tone = "\U0001f3fb" <= character <= "\U0001f3ff"
    flag = len(cluster) == 1 and all("\U0001f1e6" <= half <= "\U0001f1ff" for half in (cluster, character))
    return skin_tone or flag


def _head(width: Measure, string: str, size: float, max_width: float) -> str:
    head = ""
    for cluster in clusters(string):
        if width(head + cluster, size) > max_width:
            break
        head += cluster
    return head
