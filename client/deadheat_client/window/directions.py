"""The order of mixed left-to-right and right-to-left text, by Unicode's bidirectional algorithm."""

from itertools import groupby
from typing import TypeVar

from bidi import algorithm  # type: ignore[import-untyped]
from bidi.mirror import MIRRORED  # type: ignore[import-untyped]

T = TypeVar("T")


def embedding_levels(characters: list[str]) -> list[int]:
    """An odd level runs from right to left. The first letter sets the direction of the whole, as in a browser."""
    text = "".join(characters)
    storage = algorithm.get_empty_storage()
    storage["base_level"] = base = algorithm.get_base_level(text)
    storage["base_dir"] = "LR"[base]
    # The library's steps, up to the one that reorders letters: a font has to shape them in the order of writing.
    algorithm.get_embedding_levels(text, storage)
    entries = list(storage["chars"])
    for entry in entries:
        entry["type"] = entry["type"] or "ON"
    algorithm.explicit_embed_and_overrides(storage)
    algorithm.resolve_weak_types(storage)
    algorithm.resolve_neutral_types(storage, debug=False)
    algorithm.resolve_implicit_levels(storage, debug=False)
    return [entry["level"] for entry in entries]


def in_visual_order(runs: list[tuple[int, T]]) -> list[T]:
    """Reorder runs of text from the order of writing to the order on screen, by their embedding levels."""
    for level in range(max((level for level, _ in runs), default=0), 0, -1):
        groups = [(deep, list(group)) for deep, group in groupby(runs, lambda run: run[0] >= level)]  # noqa: B023
        runs = [run for deep, group in groups for run in (reversed(group) if deep else group)]
    return [run for _, run in runs]


def mirrored(cluster: str) -> str:
    return str(MIRRORED.get(cluster, cluster))
