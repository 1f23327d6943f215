"""What the server's pages and the client both say of a game or a result, so that they always agree."""

from deadheat_protocol.match.results import Placing, Result
from deadheat_protocol.match.story import Call, Form, off_the_mark
from deadheat_protocol.traits import TimingKind, Traits

TIMING_LABELS: dict[TimingKind, str] = {"error": "Average tap", "reaction": "Reaction", "interval": "Hit to hit"}


def close_call(call: Call, traits: Traits) -> str:
    """The words for a close call. They follow the winner's name, or stand alone if the margin is 0."""
    if traits.first_earns:
        return str(call)
    verdict = f"hit it {call.margin_ms} ms sooner" if call.margin_ms else "both hit it together"
    return f"{verdict}; being first earns nothing here"


def mean_timing(form: Form, kind: TimingKind) -> str:
    if form.mean_ms is None:
        return "–"
    return off_the_mark(form.mean_ms) if kind == "error" else f"{form.mean_ms} ms"


def rating_status(result: Result) -> str:
    """Whether a match moved ratings. One that the store lacks may yet be discounted, so is not called rated."""
    if waits_for_store(result):
        return "waiting to be recorded"
    return "rated" if result.rated else "unrated"


def waits_for_store(result: Result) -> bool:
    return result.rated and any(player.rating_after is None for player in result.players)


def rating_change(player: Placing) -> int | None:
    """A player's change of rating, as the difference of the two rounded ratings, so that the figures shown add up."""
    before, after = player.rating_before, player.rating_after
    return None if before is None or after is None else round(after) - round(before)


def signed(change: int) -> str:
    return f"{change:+}".replace("-", "−")


def has_left(result: Result, seat: int) -> bool:
    """Whether a player left the match. Older results do not say, but only a leaver is placed behind a lower score."""
    player = result.players[seat]
    ahead = (other for other in result.players if (other.place or 0) < (player.place or 0))
    return player.left or any(other.score < player.score for other in ahead)


def ordinal(place: int) -> str:
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"
