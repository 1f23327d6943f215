"""Tournaments as clients know them: the plan, the table and fixtures, and the messages."""

import unicodedata
from typing import Annotated, Literal

from msgspec import Meta, Struct

from deadheat_protocol.language import tr
from deadheat_protocol.match.results import GameId, Label, MatchId, Player, PlayerId
from deadheat_protocol.names import CODE_LENGTH, TextError, code_letters, printable
from deadheat_protocol.rules import MAX_SEATS
from deadheat_protocol.wire.api import LiveMatch
from deadheat_protocol.wire.messages import FromClient, FromServer, register

MAX_ENTRANTS = 256
MAX_ROUNDS = 12
MAX_FIRST_TO = 5
MAX_GAMES = 12
MAX_TITLE = 40
MAX_PAUSE_S = 600
LONGEST_CODE = 8

# The default number of rounds of heats, chosen with `bench/tournaments.py` for twelve players and about ten minutes.
DEFAULT_ROUNDS = 6
DEFAULT_FIRST_TO = 2
DEFAULT_PAUSE_S = 20

WALKOVER_MS = 60_000
"""How long a fixture waits for an absent player."""
CALL_MS = 180_000
"""How long before a scheduled tournament's start its entrants are called to it."""

Code = Annotated[str, Meta(pattern=rf"\A[A-Z]{{{CODE_LENGTH},{LONGEST_CODE}}}\Z")]
Format = Literal["heats", "knockout"]
State = Literal["open", "running", "finished", "cancelled"]
Attendance = Literal["here", "away", "left", "removed"]
FixtureKind = Literal["heat", "tie", "third", "final"]
FixtureState = Literal["waiting", "live", "played", "awarded", "bye"]
Repeat = Literal["daily", "weekly"]
CalledOff = Literal["too_few", "server_down", "no_organiser"]
UtcTime = Annotated[str, Meta(pattern=r"\A\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ\Z")]


class Plan(Struct, frozen=True):
    """The settings that a tournament's organiser chooses."""

    format: Format
    games: Annotated[tuple[GameId, ...], Meta(min_length=1, max_length=MAX_GAMES)]
    """The tournament's games, which are played in turn."""
    title: Label = ""
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] = DEFAULT_ROUNDS
    """How many rounds of heats come before the final."""
    first_to: Annotated[int, Meta(ge=1, le=MAX_FIRST_TO)] = DEFAULT_FIRST_TO
    """How many wins take a tie in a knockout."""
    players: Annotated[int, Meta(ge=0, le=MAX_ENTRANTS)] = 0
    """The tournament starts when this many players have entered. At 0 it waits for the organiser."""
    pause_s: Annotated[int, Meta(ge=0, le=MAX_PAUSE_S)] = 0
    """The pause between rounds. At 0 the server chooses."""
    listed: bool = True
    starts_at: UtcTime | None = None
    """When the tournament starts by itself, among the entrants who are present."""
    repeat: Repeat | None = None
    zone: Label = "UTC"
    """The IANA time zone in which a repeating tournament keeps its hour."""


class Standing(Struct, frozen=True):
    """One line of a tournament's table. In a knockout the points are matches won."""

    place: int
    id: PlayerId
    name: Label
    bot: bool
    points: int
    seed: int
    attendance: Attendance
    alive: bool
    """Whether this entrant still has a match to play."""


class Fixture(Struct, frozen=True):
    """A heat, a knockout's tie or a final. A player is None for a bye, or until an earlier tie is decided."""

    round: int
    kind: FixtureKind
    state: FixtureState
    game: GameId
    """The game of the fixture's next match, or else of its last."""
    players: Annotated[tuple[PlayerId | None, ...], Meta(max_length=MAX_SEATS)]
    scores: tuple[int, ...]
    """Each player's points from a heat, wins in a knockout's tie, or score in the final of heats."""
    places: tuple[int | None, ...]
    """Each player's place, once the fixture is decided."""
    matches: tuple[MatchId, ...] = ()
    """The ids of the fixture's matches that counted."""
    live: MatchId | None = None
    due_in_ms: int | None = None
    """The time until the fixture's next match or, if a player is absent, until it goes on without them."""


class TieBreak(Struct, frozen=True):
    """How equal points at the cut for the final of heats were settled."""

    through: PlayerId
    out: PlayerId
    by: Literal["meetings", "heats_won", "seed"]


class Tournament(Struct, frozen=True):
    """`/api/tournaments/CODE`, and a tournament as those who follow it see it."""

    tournament: Code
    title: Label
    format: Format
    games: Annotated[tuple[GameId, ...], Meta(min_length=1)]
    state: State
    round: int
    """The latest round to have begun, from 1. The final is a round too."""
    standings: Annotated[tuple[Standing, ...], Meta(max_length=MAX_ENTRANTS)]
    matches: tuple[MatchId, ...]
    rounds: int
    """How many rounds there are, the final included."""
    first_to: int
    players: int
    pause_s: int
    listed: bool
    organiser: Player
    created_at: Label
    fixtures: tuple[Fixture, ...]
    takes_entries: bool
    """Whether a newcomer may enter the tournament."""
    paused: bool = False
    next_in_ms: int | None = None
    """The time until the next round, until a scheduled start, or until a pause ends for want of its organiser."""
    left_ms: int = 0
    """An estimate of how long the tournament's remaining play will take."""
    live: tuple[LiveMatch, ...] = ()
    starts_at: UtcTime | None = None
    repeat: Repeat | None = None
    zone: Label = "UTC"
    official: bool = False
    """Whether a moderator made the tournament, so that it counts for the season."""
    called_off: CalledOff | None = None
    """Why the server cancelled the tournament. None if its organiser did."""
    successor: Code | None = None
    """The next tournament of a repeating one, once this one has started or been called off."""
    barred: tuple[PlayerId, ...] = ()
    """The latest players to have been removed before the start, who are not in the standings."""
    tie_break: TieBreak | None = None

    @property
    def over(self) -> bool:
        return self.state in ("finished", "cancelled")

    @property
    def played(self) -> set[str]:
        """The ids of those who played a match that counted. A heat has no place for someone who missed it."""
        return {
            player
            for fixture in self.fixtures
            for player, place in zip(fixture.players, fixture.places, strict=False)
            if player and fixture.matches and (place or self.format == "knockout")
        }

    def standing(self, player_id: str | None) -> Standing | None:
        return next((standing for standing in self.standings if standing.id == player_id), None)


class Tournaments(Struct, frozen=True):
    """The JSON of `/api/tournaments`: listed tournaments, those in progress first, and then the latest to have
    finished.
    """

    tournaments: tuple[Tournament, ...]


@register
class CreateTournament(FromClient, tag="create_tournament", frozen=True):
    """Create a tournament, and follow it."""

    plan: Plan


@register
class FollowTournament(FromClient, tag="follow_tournament", frozen=True):
    """Receive one tournament's news for as long as this connection lasts or, with no code, none's.

    An entrant or organiser counts as present only while they follow it.
    """

    code: Label | None


@register
class EnterTournament(FromClient, tag="enter_tournament", frozen=True):
    """Follow a tournament, and enter it or return to it."""

    code: Label


@register
class LeaveTournament(FromClient, tag="leave_tournament", frozen=True):
    """Play no more in a tournament, but keep the points won so far."""

    code: Code


Order = Literal["start", "pause", "resume", "cancel", "remove", "play_again", "add_bots"]


@register
class Organise(FromClient, tag="organise", frozen=True):
    """A command from the organiser of the followed tournament."""

    order: Order
    subject: Label = ""
    """What the command applies to: the player to remove, the match to play again, or the skill of the bots to add."""
    count: Annotated[int, Meta(ge=1, le=MAX_ENTRANTS)] = 1
    """How many bots to add. Other commands ignore it, but it must be in range."""


@register
class TournamentNews(FromServer, tag="tournament", frozen=True):
    """The whole of the followed tournament, sent whenever it changes."""

    tournament: Tournament


@register
class TournamentReminder(FromServer, tag="tournament_reminder", frozen=True):
    """Sent at log-in, to name a tournament in progress that this player organises or still has a part in.

    It is also sent to the entrants of a scheduled tournament, `CALL_MS` before its start.
    """

    code: Code
    title: Label
    starts_in_ms: int | None = None
    """The time until a scheduled tournament's start."""


@register
class MayRepeat(FromServer, tag="may_repeat", frozen=True):
    """Whether this player may make a tournament repeat. It is sent to a moderator at log-in, and when that changes."""

    allowed: bool


def clean_tournament_code(typed: str) -> str:
    """The tournament code that typed text means, whatever its case, spacing or misheard letters."""
    code = code_letters(typed)
    if not (CODE_LENGTH <= len(code) <= LONGEST_CODE and code.isascii() and code.isalpha()):
        raise TextError(
            tr(
                "a tournament's code is {code_length} to {longest_code} letters, such as KRMX",
                code_length=CODE_LENGTH,
                longest_code=LONGEST_CODE,
            )
        )
    return code


def clean_title(typed: str) -> str:
    """A tournament's title, trimmed and in NFC. It may be empty."""
    title = unicodedata.normalize("NFC", typed).strip()
    if printable(title) != title:
        raise TextError(tr("a title cannot hold control or direction-changing characters"))
    if len(title) > MAX_TITLE:
        raise TextError(
            tr(
                "a title has at most {max_title} characters, and this one has {title}",
                max_title=MAX_TITLE,
                title=len(title),
            )
        )
    return title
