"""What TV mode shows, and for how long: a match, then its result, its closest call and the table."""

from collections.abc import Sequence
from typing import Literal

from deadheat_client import routes
from deadheat_client.routes import Route
from deadheat_protocol.features.tournaments import Tournament, Tournaments
from deadheat_protocol.text.billing import final_of, fixture_of
from deadheat_protocol.wire.api import LiveMatch

Scene = Literal["match", "result", "photo", "board"]

RESULT_MS = 6000
STILL_MS = 1000
"""The closest call stands still for this long before its slow motion begins."""
PHOTO_MS = 6000
BOARD_MS = 7000
PAGE_MS = 4000
LONGEST_BOARD_MS = 16_000
SHORTEST_SHOT_MS = 15_000
"""A match is shown for this long before a closer one may take its place."""

_CLEAR_LEAD = 0.15


def tournament_route(code: str) -> Route[Tournament]:
    return routes.json_route(Tournament, "tournaments", code)


def tournaments_route() -> Route[Tournaments]:
    return routes.json_route(Tournaments, "tournaments")


def lead(match: LiveMatch) -> float:
    """The leader's lead, as a share of their score."""
    first, second, *_ = [*sorted((player.score for player in match.players), reverse=True), 0, 0]
    return (first - second) / max(first, 1)


def closest(matches: Sequence[LiveMatch], tournament: Tournament) -> LiveMatch | None:
    """A final comes before all else. Among equals, as at the start, it is the match of those highest in the table."""
    final = next((fixture.live for fixture in tournament.fixtures if fixture.kind == "final"), None)
    rank = {standing.id: index for index, standing in enumerate(tournament.standings)}

    def order(match: LiveMatch) -> tuple[bool, float, int]:
        return match.match != final, lead(match), sum(sorted(rank.get(p.id, len(rank)) for p in match.players)[:2])

    return min(matches, key=order, default=None)


def worth_showing(tournament: Tournament, last_shown: str) -> list[LiveMatch]:
    """The live matches to choose from. A final, or the tie on show, is followed to its end with nothing between."""
    tie = fixture_of(tournament, last_shown)
    followed = final_of(tournament) or (tie if tie and tie.state in ("waiting", "live") else None)
    return [match for match in tournament.live if followed is None or match.match == followed.live]


def cannot_wait(tournament: Tournament, match_id: str, last_shown: str) -> bool:
    """Whether the scenes give way to a match: one that opens a round, goes on with the tie on show, or is a final."""
    fixture, before = fixture_of(tournament, match_id), fixture_of(tournament, last_shown)
    if fixture is None or before is None:
        return True
    return fixture is before or fixture.kind == "final" or fixture.round > before.round


class Director:
    """Chooses what TV mode shows, and times its scenes."""

    def __init__(self) -> None:
        self.scene: Scene = "board"
        self._since_ms = 0.0
        self._least_ms = 0

    def cut_to(self, scene: Scene, now_ms: float, *, pages: int = 1) -> None:
        """With no pages, a board gives way to a match at once."""
        board_ms = pages and min(LONGEST_BOARD_MS, max(BOARD_MS, pages * PAGE_MS))
        self.scene, self._since_ms = scene, now_ms
        self._least_ms = {"match": SHORTEST_SHOT_MS, "result": RESULT_MS, "photo": PHOTO_MS, "board": board_ms}[scene]

    def shown_ms(self, now_ms: float) -> float:
        return now_ms - self._since_ms

    def has_had_its_time(self, now_ms: float) -> bool:
        return self.shown_ms(now_ms) >= self._least_ms

    def closer_than(self, shown: str, tournament: Tournament, now_ms: float) -> str | None:
        """A match to cut to: the final, or a much closer match if the one on show is as good as decided."""
        if final := final_of(tournament):
            return final.live if final.live != shown else None
        current = next((match for match in tournament.live if match.match == shown), None)
        best = closest(tournament.live, tournament)
        if not (current and best and self.has_had_its_time(now_ms)):
            return None
        return best.match if lead(current) > max(_CLEAR_LEAD, 2 * lead(best)) else None
