"""The end of a game for one: a solo run or a daily try."""

from collections.abc import Sequence

from msgspec import Struct

from deadheat_client.presentation import wording
from deadheat_client.presentation.models.match.review import Review
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.match.story import Form


class GameOver(Struct, frozen=True):
    title: str
    is_best: bool
    score: int
    comparison: str
    figures: Sequence[tuple[str, str]]
    review: Review | None


def figures_of(game: str, form: Form, state: object | None) -> list[tuple[str, str]]:
    """The game's own figures follow, if its last state is known."""
    view, kind = VIEWS[game], traits_of(game).solo_timing
    figures = {"Accuracy": wording.accuracy(form), wording.TIMING_LABELS[kind]: wording.timing(form.mean_ms, kind)}
    figures["Give or take"] = wording.timing(form.spread_ms, "reaction")
    return [*figures.items(), *(each for each in (view.summary(state) if state else ()) if each[0] not in figures)]
