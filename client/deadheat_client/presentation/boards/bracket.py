"""A knockout's bracket. A large one is shown from its current round on, sixteen names at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import Name

_TIES_A_PAGE = 8
_ROUNDS_A_PAGE = 4
_HEADING = 30
_GAP = 20
_NAMELESS_WIDTH = 0.6
"""The width of a round that nobody has reached yet, as a share of another's, which leaves more room for names."""


class Side(NamedTuple):
    name: Name | None
    wins: str
    won: bool
    lost: bool
    you: bool

    @property
    def ink(self) -> Colour:
        return theme.GREEN if self.you else theme.GOLD if self.won else theme.MUTED if self.lost else theme.TEXT


class Tie(NamedTuple):
    sides: Sequence[Side]
    live: bool
    bye: bool

    @property
    def nobody(self) -> str:
        """What stands in for a missing name."""
        return tr("bye") if self.bye else figures.NOTHING


class Round(NamedTuple):
    heading: str
    ties: Sequence[Tie]


class Bracket(NamedTuple):
    heading: str
    rounds: Sequence[Round]
    third: Round | None
    current: int
    """The index of the round that is being played, or is next. When all is over, it is past the last."""

    @property
    def pages(self) -> int:
        return max(1, len(self._drawn[0].ties) // _TIES_A_PAGE)

    @property
    def own_page(self) -> int:
        ties = enumerate(self._drawn[0].ties)
        return next((index // _TIES_A_PAGE for index, tie in ties if any(side.you for side in tie.sides)), 0)

    @property
    def shows_final(self) -> bool:
        return self._drawn[-1] is self.rounds[-1]

    def rounds_on(self, page: int) -> list[Round]:
        """The part of each round that is on one page."""
        first = min(len(self._drawn[0].ties), _TIES_A_PAGE)
        counts = (first >> depth for depth in range(len(self._drawn)))
        return [
            Round(each.heading, each.ties[page * count :][:count])
            for each, count in zip(self._drawn, counts, strict=True)
        ]

    @property
    def _drawn(self) -> Sequence[Round]:
        """The rounds to show: from the current one on, with the one before if that fits on one page."""
        earliest = max(0, len(self.rounds) - _ROUNDS_A_PAGE)
        first = earliest if self.current == len(self.rounds) else min(self.current, max(earliest, self.current - 1))
        return self.rounds[first:][:_ROUNDS_A_PAGE]

    def draw(self, stage: Stage, box: Rect, page: int) -> None:
        drawn, area = self.rounds_on(page), Rect(box.x, box.y + _HEADING, box.width, box.height - _HEADING)
        height = min(104, area.height / len(drawn[0].ties) - 6)
        places = _columns(area.inflate(-area.width * 0.4 * (len(drawn) == 1), 0), drawn)
        size = min(height * 0.39, places[0].width / 11.5)
        for depth, (each, place) in enumerate(zip(drawn, places, strict=True)):
            stage.caption(each.heading, (place.centerx, box.y + 10), anchor="center", max_width=place.width + _GAP - 4)
            count = len(each.ties)
            for index, tie in enumerate(each.ties):
                y = place.y + place.height * (index + 0.5) / count
                if depth:
                    _draw_fork(stage, place.x, y, place.height / count / 4)
                _draw_tie(stage, Rect.at((place.centerx, y), place.width, height), tie, size)
        if self.third and self.shows_final:
            corner = places[-1].move_to(height=height, bottom=area.bottom - 3)
            stage.caption(self.third.heading, (corner.centerx, corner.y - 16), anchor="center")
            _draw_tie(stage, corner, self.third.ties[0], size)


def _columns(area: Rect, rounds: Sequence[Round]) -> list[Rect]:
    shares = [1 if any(side.name for tie in each.ties for side in tie.sides) else _NAMELESS_WIDTH for each in rounds]
    unit = (area.width - _GAP * (len(rounds) - 1)) / sum(shares)
    return [
        Rect(area.x + unit * sum(shares[:index]) + _GAP * index, area.y, unit * share, area.height)
        for index, share in enumerate(shares)
    ]


def _draw_fork(stage: Stage, x: float, y: float, reach: float) -> None:
    """Join a tie, whose left edge is at the point, to the two that lead to it."""
    left, middle, colour = x - _GAP, x - _GAP / 2, theme.mix(theme.LINE, theme.MUTED, 0.4)
    stage.stroke([(left, y - reach), (middle, y - reach), (middle, y + reach), (left, y + reach)], colour)
    stage.stroke([(middle, y), (x, y)], colour)


def _draw_tie(stage: Stage, box: Rect, tie: Tie, size: float) -> None:
    stage.panel(box, None if tie.bye else theme.PANEL)
    if tie.live:
        stage.frame(box, theme.MAGENTA, 0.6)
    for side, share in zip(tie.sides, (0.27, 0.73), strict=False):
        left, y, right = box.x + size * 0.45, box.y + box.height * share, box.right - size * 0.45
        if side.wins:
            right = stage.text(side.wins, (right, y), size, side.ink, "midright", bold=True).x - size * 0.2
        if side.name:
            draw_name(stage, side.name, (left, y), right - left, side.ink, size)
        else:
            stage.text(tie.nobody, (left, y), size * 0.8, theme.dim(theme.MUTED, 0.7))
