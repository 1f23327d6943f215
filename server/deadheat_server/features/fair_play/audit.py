"""The audit: from replays to findings, and from a player's findings to `clear`, `review` or `held`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Literal, get_args

from msgspec import Struct

from deadheat_protocol.catalog import Catalog, traits_of
from deadheat_protocol.match.replay import Replay, attempts_in
from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.rules import Attempts
from deadheat_protocol.signs import log_ways, strongest

Judgement = Literal["clear", "review", "held"]

FEWEST_PRESSES = 15
"""The audit holds no player on fewer presses than this, however perfect they are."""
REVIEW_WEIGHT = 0.4
"""A player is flagged for review when their conclusive signs reach this share of the weight that would hold them."""
MOST_REASONS = 5

_WEIGHT_A_LOG = 0.1
"""The weight of one natural logarithm of odds, used to discount picking the worst of many matches. It is about the most
that any sign gives one.
"""


class Finding(Struct, frozen=True):
    """A sign of machine play that the audit saw in one player's match. Ordinary play and bad play leave none."""

    player: str
    game: str
    match: str
    conclusive: bool
    weight: float
    presses: int
    reason: str


def examine(result: Result, attempts_by_seat: Sequence[Attempts], catalog: Catalog) -> list[Finding]:
    """For each person in a match, the strongest conclusive sign and the strongest remarkable one, if any."""
    signs = traits_of(result.game, catalog).signs(len(result.players), result.options)
    findings = []
    for player, attempts in zip(result.players, attempts_by_seat, strict=True):
        if player.bot:
            continue
        for conclusive, group in ((True, signs.conclusive), (False, signs.remarkable)):
            if seen := strongest(sign.observe(attempts) for sign in group):
                weight = round(seen.weight, 3)
                findings.append(
                    Finding(player.id, result.game, result.match, conclusive, weight, seen.presses, seen.reason)
                )
    return findings


class _Case:
    """One player's findings of one strength, added up.

    Over thousands of excellent matches a person has a few freakish ones, so the worst are weighed as a choice among all
    that came near. Matches that came nowhere near are not counted, so playing badly takes nothing away.
    """

    def __init__(self) -> None:
        self.weighty: list[Finding] = []
        """The findings that have any weight, heaviest first."""
        self._count = 0

    def add(self, finding: Finding) -> tuple[float, int]:
        """Add a finding. Returns the weight of the strongest choice of findings, and how many presses the weighty ones
        cover.
        """
        self._count += 1
        if finding.weight:
            self.weighty = sorted([*self.weighty, finding], key=lambda other: -other.weight)
        totals = accumulate((other.weight for other in self.weighty), initial=0.0)
        weight = max(total - _WEIGHT_A_LOG * log_ways(self._count, chosen) for chosen, total in enumerate(totals))
        return weight, sum(other.presses for other in self.weighty)


class Evidence:
    """All the audit's findings against one player in one game. The verdict only ever gets graver."""

    def __init__(self) -> None:
        self.verdict: Judgement = "clear"
        self._conclusive, self._remarkable = _Case(), _Case()

    def add(self, finding: Finding) -> None:
        weight, presses = (self._conclusive if finding.conclusive else self._remarkable).add(finding)
        if finding.conclusive and weight >= 1 and presses >= FEWEST_PRESSES:
            self.verdict = "held"
        elif self.verdict == "clear" and weight >= (REVIEW_WEIGHT if finding.conclusive else 1):
            self.verdict = "review"

    def grounds(self) -> list[Finding]:
        """The findings that a moderator should check first, one for each match."""
        if self.verdict == "clear":
            return []
        by_match: dict[str, Finding] = {}
        for finding in (*self._conclusive.weighty, *self._remarkable.weighty):
            by_match.setdefault(finding.match, finding)
        return [*by_match.values()][:MOST_REASONS]


class Audited(Struct, frozen=True):
    """One line of `admin audit`."""

    id: str
    name: str
    game: str
    matches: int
    verdict: Judgement
    reasons: tuple[str, ...]


class Audit:
    """The audit's verdicts on everyone in some replays, which are given oldest first and need not be kept."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._players: dict[str, Player] = {}
        self._matches: Counter[tuple[str, str]] = Counter()
        self._evidence: defaultdict[tuple[str, str], Evidence] = defaultdict(Evidence)

    def add(self, replay: Replay) -> None:
        if all(player.bot for player in replay.result.players):
            return
        for finding in examine(replay.result, attempts_in(replay, self._catalog), self._catalog):
            self._evidence[finding.player, finding.game].add(finding)
        for player in replay.result.players:
            if not player.bot:
                self._players[player.id] = player
                self._matches[player.id, replay.result.game] += 1

    def lines(self) -> list[Audited]:
        """One line for each player and game, the gravest verdict first."""
        lines = []
        for (player_id, game), matches in self._matches.items():
            evidence = self._evidence[player_id, game]
            reasons = tuple(f"match {finding.match}: {finding.reason}" for finding in evidence.grounds())
            lines.append(Audited(player_id, self._players[player_id].name, game, matches, evidence.verdict, reasons))
        return sorted(lines, key=lambda line: (-get_args(Judgement).index(line.verdict), line.id, line.game))


def audit(replays: Iterable[Replay], catalog: Catalog) -> list[Audited]:
    gathered = Audit(catalog)
    for replay in replays:
        gathered.add(replay)
    return gathered.lines()
