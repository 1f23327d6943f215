"""What the pages, the screens and the terminal say of a match's result."""

from collections.abc import Sequence
from math import isfinite
from typing import NamedTuple
from unicodedata import bidirectional

from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.features.ghosts import ghost_seats
from deadheat_protocol.language import number, tr
from deadheat_protocol.match.results import Placing, Player, Result
from deadheat_protocol.names import printable
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import Name, listed


class PlaceLine(NamedTuple):
    """One player's line of a result."""

    seat: int
    marker: int
    """The number of the colour and shape that the seat is drawn with."""
    player: Placing
    name: Name
    place: str
    score: str
    rating: str
    """The new rating and its change, or nothing if the match has moved none."""


def game_title(game: str) -> str:
    """A game's title, or its id if this program lacks it."""
    return CATALOG[game].title if game in CATALOG else printable(game)


def input_name(player: Player) -> str:
    """What a seat plays with, or nothing for a program."""
    return {"touch": tr("touch"), "mouse": tr("mouse"), "keys": tr("keys")}.get(player.input or "", "")


def marker_of(markers: Sequence[int], seat: int) -> int:
    """The number of the colour and shape that a seat is drawn with. Players keep those of their room."""
    return markers[seat] if seat < len(markers) else seat


def place_lines(result: Result) -> list[PlaceLine]:
    """The lines of a result, the winner's first."""
    lines = []
    for seat, (player, name) in enumerate(zip(result.players, listed(result.players), strict=True)):
        place = tr("left") if has_left(result, seat) else figures.ordinal(player.place or 0)
        change = rating_change(player)
        rating = "" if change is None else f"{player.rating_after:.0f} ({figures.signed(change)})"
        place = place if player.place else figures.NOTHING
        lines.append(
            PlaceLine(seat, marker_of(result.markers, seat), player, name, place, number(player.score), rating)
        )
    return sorted(lines, key=lambda line: (line.player.place or 0, -line.player.score))


def outcome(result: Result) -> str:
    """A result in a few words, such as "Ada wins"."""
    winners = [line for line in place_lines(result) if line.player.place == 1]
    if result.end == "aborted" or not winners:
        return tr("Aborted")
    name = isolated(winners[0].name)
    if len(result.players) == 1:
        return tr("{name} scored {score}", name=name, score=winners[0].score)
    if len(winners) > 1:
        return tr("A dead heat")
    return tr("{name} wins by forfeit", name=name) if result.end == "forfeit" else tr("{name} wins", name=name)


def ending(result: Result) -> str:
    """How a match ended, if it was not played to its end."""
    return {"finished": "", "forfeit": tr("ended by forfeit"), "aborted": tr("aborted")}.get(result.end, result.end)


def isolated(name: object) -> str:
    """A name for the middle of a sentence. One in a right-to-left script is kept from reordering its neighbours."""
    text = str(name)
    return f"\u2068{text}\u2069" if any(bidirectional(each) in {"R", "AL"} for each in text) else text


def rating_status(result: Result) -> str:
    """Whether a match moved ratings. One that the store lacks may yet be discounted, so is not called rated."""
    if waits_for_store(result):
        return tr("waiting to be recorded")
    return tr("rated") if result.rated else tr("unrated")


def waits_for_store(result: Result) -> bool:
    return result.rated and any(player.rating_after is None for player in result.players)


def rating_change(player: Placing) -> int | None:
    """A player's change of rating, as the difference of the two rounded ratings, so that the figures shown add up."""
    before, after = player.rating_before, player.rating_after
    # A server's ratings are floats, and one that is not finite cannot be rounded.
    if before is None or after is None or not isfinite(before + after):
        return None
    return round(after) - round(before)


def ghost_seat(result: Result, player_id: str) -> int | None:
    """The seat at which a player's ghost can be raced, if the match left one."""
    return next((seat for seat in ghost_seats(result) if result.players[seat].id == player_id), None)


def has_left(result: Result, seat: int) -> bool:
    """Whether a player left the match. Older results do not say, but only a leaver is placed behind a lower score."""
    player = result.players[seat]
    ahead = (other for other in result.players if (other.place or 0) < (player.place or 0))
    return player.left or any(other.score < player.score for other in ahead)
