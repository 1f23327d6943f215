"""What a player's own game teaches them, once it is over."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from time import time

from msgspec import Struct

from deadheat_client.presentation import theme
from deadheat_client.presentation.progress_charts import draw_histogram
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.tap_offset import is_steadily_off, tap_offset_action
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.widgets import Picture
from deadheat_client.presentation.views import VIEWS
from deadheat_client.progress.history import History
from deadheat_client.progress.played import Mode, played_of, variant_name
from deadheat_client.progress.timing import Histogram, histogram_of, lesson
from deadheat_protocol import Verdict
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.language import tr
from deadheat_protocol.match.results import Result
from deadheat_protocol.match.story import Form
from deadheat_protocol.text.people import seat_names


class Review(Struct, frozen=True):
    verdicts: Sequence[Verdict]
    """The verdicts on the player's own moves."""
    lesson: str
    histogram: Histogram | None
    colour: Colour
    rival: tuple[str, Colour]
    foreseeable: bool
    """Whether the game is one that a personal offset applies to."""

    def calibration(self, model: Model) -> Action | None:
        """The offer to calibrate, for a player whose taps were steadily early or late."""
        is_off = self.foreseeable and is_steadily_off(_timings(self.verdicts), model.profile.preferences.tap_offset_ms)
        return tap_offset_action(model) if is_off else None

    def picture(self) -> Picture | None:
        if (histogram := self.histogram) is None:
            return None
        draw = partial(draw_histogram, chart=histogram, own=self.colour, rival=self.rival)
        return Picture(tr("Your timing"), draw, (380, 170))


def review_and_keep(
    history: History, result: Result, seat: int, form: Form, mode: Mode, verdicts: Sequence[Verdict]
) -> Review:
    """Compare a game with the player's usual and with the best of their opponents, and then add it to the history."""
    players, view = result.players, VIEWS[result.game]
    others = [other for other in range(len(players)) if other != seat]
    rival = min(others, key=lambda other: players[other].place or 0, default=None)
    own = [verdict for verdict in verdicts if verdict.seat == seat]
    variant = variant_name(result.game, large_dot=result.options.large_dot)
    timings, usual = _timings(own), history.notes(variant, mode).timings
    # A solo game that was started and dropped is no game played.
    if result.end != "aborted" and (players[seat].moves or mode in ("daily", "versus")):
        scoring = [verdict for verdict in own if verdict.points]
        series = zip((v.at_ms for v in scoring), accumulate(v.points for v in scoring), strict=True)
        history.add(played_of(result, seat, form, mode, int(time())), tuple(series), timings)
    kind, rival_timings = (
        traits_of(result.game).timing(len(players)),
        _timings([v for v in verdicts if v.seat == rival]),
    )
    markers = [*result.markers, *range(len(result.markers), len(players))]
    colours = [theme.SEAT_COLOURS[marker] for marker in markers]
    return Review(
        own,
        lesson(kind, timings, usual),
        histogram_of(kind, timings, rival_timings, usual),
        view.accent if rival is None else colours[seat],
        ("", theme.MUTED) if rival is None else (seat_names(players)[rival], colours[rival]),
        view.foreseeable,
    )


def _timings(verdicts: Sequence[Verdict]) -> list[int]:
    return [verdict.timing_ms for verdict in verdicts if verdict.timing_ms is not None]
