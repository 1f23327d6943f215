"""The end of a game for one: a solo run or a daily try."""

from collections.abc import Sequence

from msgspec import Struct

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.match.review import Review
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.ui.screens import Page
from deadheat_client.presentation.ui.widgets import Child, Columns, Panel, Row, Text, figure_list, muted
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.language import number, tr
from deadheat_protocol.match.story import Form
from deadheat_protocol.text import figures


class GameOver(Struct, frozen=True):
    title: str
    is_best: bool
    score: int
    comparison: str
    figures: Sequence[tuple[str, str]]
    review: Review | None

    def page(self, model: Model, actions: Child, more_actions: Child) -> Page:
        colour, review = theme.GOLD if self.is_best else theme.CYAN, self.review
        return Page(
            self.title,
            None,
            Text(number(self.score), "headline", theme.TEXT),
            muted(self.comparison),
            Columns(Panel(figure_list(self.figures)), review.picture() if review else None),
            review.lesson if review else None,
            Row(review.calibration(model) if review else None, more_actions, small=True),
            actions=actions,
            colour=colour,
        )


def figures_of(game: str, form: Form, state: object | None) -> list[tuple[str, str]]:
    """The labels and values under a solo score. The game's own are among them, if its last state is known."""
    view, kind = VIEWS[game], traits_of(game).solo_timing
    shown = {tr("Accuracy"): figures.accuracy(form), figures.timing_label(kind): figures.timing(form.mean_ms, kind)}
    shown[tr("Spread")] = figures.timing(form.spread_ms, "reaction")
    return [*(shown | dict(view.summary(state) if state else ())).items()]
