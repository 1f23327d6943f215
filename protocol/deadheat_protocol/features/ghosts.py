"""Races against ghosts. A ghost is one seat of a stored versus match, whose moves the server plays again."""

from typing import Annotated

from msgspec import Meta, Struct

from deadheat_protocol.catalog import CATALOG, Catalog, traits_of
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import GameId, Label, MatchId, Player, PlayerId, Result
from deadheat_protocol.rules import SeatIndex
from deadheat_protocol.wire.messages import Error, FromClient, FromServer, Number, register


class Ghost(Struct, frozen=True):
    match: MatchId
    seat: SeatIndex
    player: Player
    game: GameId
    score: int
    """What the seat scored in its own match. Points depend on the opponent, so in a race it may score otherwise."""
    ended_at: Annotated[str, Meta(pattern=r"\A\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ\Z")]


class Race(Struct, frozen=True):
    """What racing a ghost means for one player."""

    ghost: Ghost
    attempt: int
    """Which of the player's races on this seed it is, from 1."""
    enlarged: bool
    """True if the race has the large dot although the ghost's match did not."""
    answers_run: bool
    """True if the ghost is a run that was sent to the player, so that this race counts in the two players' record."""


class Try(Struct, frozen=True):
    """One player's best race against a ghost."""

    player: Player
    match: MatchId
    score: int
    ghost_score: int
    attempt: int


class GhostPage(Struct, frozen=True):
    ghost: Ghost
    tries: tuple[Try, ...]


class RunRecord(Struct, frozen=True):
    """A player's wins, draws and losses in the runs that they and one opponent have sent each other."""

    opponent: PlayerId
    won: int = 0
    drawn: int = 0
    lost: int = 0
    last_race: str = ""


@register
class SeeGhost(FromClient, tag="see_ghost", frozen=True):
    """Ask about one ghost. The answer is a `GhostOffer` with the same number."""

    number: Number
    match: MatchId
    seat: SeatIndex


@register
class FindGhost(FromClient, tag="find_ghost", frozen=True):
    """Have the server pick a ghost: this player's, or else one near the asker's rating."""

    number: Number
    games: Annotated[tuple[GameId, ...], Meta(min_length=1, max_length=64)]
    player: PlayerId | None = None


@register
class RaceGhost(FromClient, tag="race_ghost", frozen=True):
    match: MatchId
    seat: SeatIndex


@register
class ShareGhost(FromClient, tag="share_ghost", frozen=True):
    """Say that the link to one's own ghost has been given out, so that its replay must not expire."""

    match: MatchId


@register
class SendRun(FromClient, tag="send_run", frozen=True):
    """Play one of the server's bots on a new seed, and leave the run for this player to race."""

    player: PlayerId
    game: GameId


@register
class AllowGhosts(FromClient, tag="allow_ghosts", frozen=True):
    allowed: bool


@register
class GhostOffer(FromServer, tag="ghost_offer", frozen=True):
    """A race that the player may start, or else why there is none."""

    number: Number
    race: Race | None
    refusal: Error | None = None


@register
class Racing(FromServer, tag="racing", frozen=True):
    """Says that the player's match is a race."""

    match: MatchId
    race: Race


@register
class SendingRun(FromServer, tag="sending_run", frozen=True):
    """Says that the player's match is a run for someone else."""

    match: MatchId
    to: Player


@register
class ChallengeMissed(FromServer, tag="challenge_missed", frozen=True):
    """Says that a challenge found nobody to take it, so that the client can offer to send a run."""

    player: PlayerId
    game: GameId


@register
class GhostStatus(FromServer, tag="ghost_status", frozen=True):
    """Whether a player's ghosts may be raced, and their record in runs."""

    allowed: bool = True
    records: tuple[RunRecord, ...] = ()


def why_no_ghost(result: Result, seat: int, catalog: Catalog = CATALOG) -> Label | None:
    """Why a seat has no ghost, as far as the result can tell. None if it has one."""
    if not 0 <= seat < len(result.players) or result.players[seat].ghost:
        return sentence("Nobody played in that seat, so it has no ghost.")
    if len(result.players) == 1:
        return sentence("A game that was played alone has no ghost.")
    if result.game not in catalog or not traits_of(result.game, catalog).has_fixed_course(result.rules_version):
        return sentence("That match was played under a version of the rules that has no ghosts.")
    if result.end != "finished" or result.players[seat].left:
        return sentence("That run was not played to its end, so it has no ghost.")
    return None


def ghost_seats(result: Result) -> list[int]:
    return [seat for seat in range(len(result.players)) if why_no_ghost(result, seat) is None]
