"""A result as a few lines to paste into a chat."""

from collections.abc import Sequence

from deadheat_protocol.rules import Verdict

SQUARES = 10


def share_text(heading: str, standing: str, verdicts: Sequence[Verdict], link: str | None) -> str:
    """The text to share, from the player's own verdicts. It must not give away the course of a daily challenge."""
    hits = [verdict.hit for verdict in verdicts if verdict.hit is not None]
    accuracy = f"{_squares(hits)} {round(100 * sum(hits) / len(hits))}%" if hits else None
    return "\n".join(filter(None, (f"Dead Heat · {heading}", standing, accuracy, link)))


def _squares(hits: Sequence[bool]) -> str:
    """The attempts in order, in equal groups: green if all were hits, yellow if most were, or else red."""
    count = min(SQUARES, len(hits))
    groups = [hits[len(hits) * index // count : len(hits) * (index + 1) // count] for index in range(count)]
    return "".join("🟩" if all(group) else "🟨" if 2 * sum(group) >= len(group) else "🟥" for group in groups)
