"""One line of the history: a solo run, a daily try or a match."""

from datetime import date

from deadheat_protocol.features.progress import BOT_PREFIX, EARLIEST_S, LATEST_S, Outcome, PlayedGame
from deadheat_protocol.features.progress import Mode as Mode  # noqa: PLC0414
from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.match.story import Form


class Played(PlayedGame, frozen=True):
    @property
    def day(self) -> date:
        """The day of the game, by the player's own calendar."""
        return date.fromtimestamp(self.at_s)


def variant_name(game: str, *, large_dot: bool) -> str:
    """The name under which a game's bests and notes are kept. Scores on the two dots cannot be compared."""
    return f"{game}-large-dot" if large_dot else game


def rival_key(player: Player) -> str:
    """A bot is known by its name, because the built-in ones have a new key each time."""
    return BOT_PREFIX + player.name if player.bot else player.id


def played_of(result: Result, seat: int, form: Form, mode: Mode, at_s: int) -> Played:
    """A seat's part in a match that was not aborted."""
    own, seats = result.players[seat], len(result.players)
    place = own.place or seats
    outcome: Outcome | None = None
    rival = None
    # A race is no duel: it may be repeated at will, and its ghost's player was not there.
    if seats == 2 and not result.raced:
        other = result.players[1 - seat]
        outcome = "drawn" if own.place == other.place else "won" if place == 1 else "lost"
        rival = rival_key(other)
    figures = own.score, form.hits, form.attempts, form.mean_ms
    at_s = min(LATEST_S, max(EARLIEST_S, at_s))
    return Played(
        at_s,
        result.match,
        result.game,
        mode,
        *figures,
        place,
        seats,
        outcome,
        rival,
        result.options.large_dot,
        _challenge_day(result),
    )


def _challenge_day(result: Result) -> date | None:
    try:
        return date.fromisoformat(result.daily or "")
    except ValueError:
        return None
