"""What the server's pages and the client both say of a game or a result, so that they always agree."""

from deadheat_protocol.results import Placing, Result
from deadheat_protocol.story import Call, Form, off_the_mark

_ABOUT = {
    "breakpoint": "Follow a bouncing dot, and be the first to hit it when it lights.",
    "pendulum": "One tap a stage, as the bob crosses the line. The smallest error wins.",
    "groove": "Sixteen tiles light on the beat. Hit each in time, and keep the combo alive.",
}
_FIRST_EARNS_NOTHING = frozenset(["groove"])
_TIMED_AGAINST_A_MARK = frozenset(["pendulum"])


def about(game: str) -> str:
    """A sentence for someone who has never played it. It is empty for a game that was added."""
    return _ABOUT.get(game, "")


def close_call(call: Call, game: str) -> str:
    """It follows the name of the first input's player, unless the margin is 0, when it stands alone."""
    if first_earns(game):
        return str(call)
    verdict = f"hit it {call.margin_ms} ms sooner" if call.margin_ms else "both hit it together"
    return f"{verdict}; being first earns nothing here"


def first_earns(game: str) -> bool:
    """Whether a close call in this game has a winner."""
    return game not in _FIRST_EARNS_NOTHING


def timing(form: Form, game: str) -> tuple[str, str]:
    """A heading for the mean of a seat's timing, and its value."""
    heading = "Average tap" if game in _TIMED_AGAINST_A_MARK else "Reaction"
    if form.mean_ms is None:
        return heading, "–"
    return heading, off_the_mark(form.mean_ms) if game in _TIMED_AGAINST_A_MARK else f"{form.mean_ms} ms"


def rating_change(player: Placing) -> int | None:
    """The difference between the two ratings as they are shown, so that the figures add up."""
    before, after = player.rating_before, player.rating_after
    return None if before is None or after is None else round(after) - round(before)


def signed(change: int) -> str:
    return f"{change:+}".replace("-", "−")


def has_left(result: Result, seat: int) -> bool:
    """Older results do not say so, but only someone who left is placed behind a lower score."""
    player = result.players[seat]
    ahead = (other for other in result.players if (other.place or 0) < (player.place or 0))
    return player.left or any(other.score < player.score for other in ahead)


def ordinal(place: int) -> str:
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"
