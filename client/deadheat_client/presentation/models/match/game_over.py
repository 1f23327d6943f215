"""The end of a game for one: a solo run or a daily try."""

from collections.abc import Sequence

from msgspec import Struct

from deadheat_client.presentation import wording
from deadheat_client.presentation.models.match.review import Review
from deadheat_client.presentation.views.view import AnyView
from deadheat_protocol.story import Form


class GameOver(Struct, frozen=True):
    title: str
    is_best: bool
    score: int
    comparison: str
    figures: Sequence[tuple[str, str]]
    review: Review | None


def figures_of(view: AnyView, form: Form, state: object | None) -> list[tuple[str, str]]:
    """The game's own figures follow, if its last state is known."""
    kind = view.timing_kind(1)
    figures = {"Accuracy": wording.accuracy(form), wording.TIMING_LABELS[kind]: wording.timing(form.mean_ms, kind)}
    figures["Give or take"] = wording.timing(form.spread_ms, "reaction")
    return [*figures.items(), *(each for each in (view.summary(state) if state else ()) if each[0] not in figures)]
