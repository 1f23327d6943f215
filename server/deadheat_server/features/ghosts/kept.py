"""The documents that ghosts keep, and their edits. Each edit changes nothing when it is applied a second time."""

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.features.ghosts import RunRecord
from deadheat_server.documents import DocumentKind

MOST_SEEDS = 200
MOST_WAITING = 100
MOST_RECORDS = 100
MOST_TRIES = 50
TRIES_KEPT_S = 90 * 86_400
"""How long the list of who has tried a ghost outlasts the latest try."""


class SeedRaced(Struct, frozen=True):
    seed: int
    attempts: int


class History(Struct, frozen=True, omit_defaults=True):
    """A player's part in races. In each list the newest comes last."""

    seeds: tuple[SeedRaced, ...] = ()
    waiting: tuple[str, ...] = ()
    """The matches of the runs that were sent to the player, and that they have yet to answer."""
    sending: tuple[str, str] | None = None
    """The match of the player's latest run, and whom it is for."""
    records: tuple[RunRecord, ...] = ()

    def attempts(self, seed: int) -> int:
        return next((each.attempts for each in self.seeds if each.seed == seed), 0)


class KeptTry(Struct, frozen=True):
    """A `Try` without its player's name, which may change."""

    player: str
    match: str
    score: int
    ghost_score: int
    attempt: int

    @property
    def margin(self) -> int:
        return self.score - self.ghost_score


ALLOWED = DocumentKind("ghosts_allowed", bool, default=True)
HISTORY = DocumentKind("races", History, History())
TRIES: DocumentKind[tuple[KeptTry, ...]] = DocumentKind("tries", tuple[KeptTry, ...], ())


def tries_owner(match_id: str, ghost_id: str) -> str:
    return f"ghosts/{match_id}/{ghost_id}"


def with_attempt(attempt: SeedRaced, history: History) -> History:
    others = (each for each in history.seeds if each.seed != attempt.seed)
    return replace(history, seeds=(*others, attempt)[-MOST_SEEDS:])


def with_waiting(match_id: str, history: History) -> History:
    others = (each for each in history.waiting if each != match_id)
    return replace(history, waiting=(*others, match_id)[-MOST_WAITING:])


def with_answer(run: str, outcome: RunRecord, history: History) -> History:
    """Count a race in the player's record, if it is their first against a run that was waiting for them."""
    if run not in history.waiting:
        return history
    return replace(with_outcome(outcome, history), waiting=tuple(each for each in history.waiting if each != run))


def with_outcome(outcome: RunRecord, history: History) -> History:
    before = next((each for each in history.records if each.opponent == outcome.opponent), RunRecord(outcome.opponent))
    if before.last_race == outcome.last_race:
        return history
    after = replace(
        outcome, won=before.won + outcome.won, drawn=before.drawn + outcome.drawn, lost=before.lost + outcome.lost
    )
    return replace(history, records=(*(each for each in history.records if each is not before), after)[-MOST_RECORDS:])


def with_try(added: KeptTry, tries: tuple[KeptTry, ...]) -> tuple[KeptTry, ...]:
    """Keep each player's try with the best margin over the ghost, best first."""
    if any(each.player == added.player and each.margin >= added.margin for each in tries):
        return tries
    others = (each for each in tries if each.player != added.player)
    return tuple(sorted((*others, added), key=lambda each: -each.margin)[:MOST_TRIES])
