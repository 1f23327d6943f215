"""Organising a tournament from a terminal: what is typed there, and the progress that is printed."""

from collections import deque
from collections.abc import Callable, Iterator

from deadheat_client import links
from deadheat_client.address import Address
from deadheat_client.cli.terminal import listen, tell
from deadheat_client.net.headless import connected, fly
from deadheat_client.session import Session
from deadheat_client.session.tournament import REFUSALS, TournamentSession
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.tournaments import MAX_ENTRANTS, Plan, Tournament
from deadheat_protocol.names import shown_names
from deadheat_protocol.text.tournament_words import fixture_lines, fixture_name

_IDLE_MS = 100.0
_SCHEDULING_REFUSALS = REFUSALS | {"too_many_bots", "tournament_full", "rate"}
_HELP = "type pause, resume, cancel, bots N [SKILL], remove NAME or again MATCH; Enter alone starts it"


class Organiser:
    def __init__(self, session: Session, plan: Plan, shared: Address, show: Callable[[Tournament], None]) -> None:
        """`show` is given the tournament when it is made and when it is over. Links lead to `shared`."""
        self.session, self.plan = session, plan
        self.typed: deque[str] = deque()
        """Lines that have yet to be obeyed. Any thread may add to it."""
        self.done = False
        self._shared, self._show = shared, show
        self._shown: Tournament | None = None
        self._tournament = TournamentSession(session)
        self._tournament.create(plan)
        self._bots = 0

    def add_bots(self, count: int, skill: str) -> None:
        self._bots = count
        self.typed.append(f"bots {count} {skill}")

    def step(self, now_ms: float) -> float:
        session = self.session
        if session.failure:
            raise DeadHeatError(session.failure)
        while session.notices:
            notice = session.notices.popleft()
            if notice.code == "not_moderator" and session.you:
                appoint = f"deadheat-server admin moderator {session.you.id}"
                raise DeadHeatError(f"{notice.text} The server's owner can appoint you with: {appoint}")
            if self.plan.starts_at and notice.code in _SCHEDULING_REFUSALS:
                made = f" The tournament is {self._tournament.code}." if self._tournament.code else ""
                raise DeadHeatError(notice.text + made)
            if notice.code in REFUSALS and (self._shown is None or notice.code == "no_such_tournament"):
                raise DeadHeatError(notice.text)
            tell(notice.text)
        self._tournament.update()
        if (tournament := self._tournament.tournament) is None:
            return _IDLE_MS
        # A scheduled tournament is printed once its bots are in it, and then needs no organiser.
        if tournament is not self._shown and (not self.plan.starts_at or len(tournament.standings) >= self._bots):
            self._report(tournament)
        while self.typed and not self.done:
            self._obey(self.typed.popleft(), tournament)
        return _IDLE_MS

    def _report(self, tournament: Tournament) -> None:
        before, self._shown = self._shown, tournament
        if before is None:
            self._show(tournament)
            tell(f"enter at {links.tournament(self._shared, tournament.tournament)}")
            tell(f"for a projector: {links.tv(self._shared, tournament=tournament.tournament)}")
            if tournament.starts_at:
                self.done = True
                return
            tell(f"it starts when {self.plan.players} have entered" if self.plan.players else "press Enter to start")
        for player, name in _names(tournament).items():
            if before is None or before.standing(player) is None:
                tell(f"{name} has entered")
        if before:
            for line in _progress(before, tournament):
                tell(line)
        if tournament.over:
            self._show(tournament)
            self.done = True

    def _obey(self, line: str, tournament: Tournament) -> None:
        organise = self._tournament.organise
        match line.lower().split():
            case [] | ["start"]:
                organise("start")
            case ["pause" | "resume" | "cancel" as order]:
                organise(order)
            case ["bots", count, *skill] if count.isdecimal() and 1 <= int(count) <= MAX_ENTRANTS:
                organise("add_bots", " ".join(skill)[:20] or "medium", int(count))
            case ["again", match_id]:
                organise("play_again", match_id[:32])
            case ["remove", *words] if words:
                self._remove(" ".join(words), tournament)
            case _:
                tell(_HELP)

    def _remove(self, wanted: str, tournament: Tournament) -> None:
        names = _names(tournament)
        found = [player for player, name in names.items() if wanted in (player, " ".join(name.lower().split()))]
        if len(found) == 1:
            self._tournament.organise("remove", found[0])
        else:
            tell(f"there is no entrant called '{wanted}'; they are {', '.join(names.values())}")


def _names(tournament: Tournament) -> dict[str, str]:
    """The entrants' names, by id."""
    return dict(zip((s.id for s in tournament.standings), shown_names(tournament.standings), strict=True))


def _progress(before: Tournament, now: Tournament) -> Iterator[str]:
    """Lines that tell what has changed in the tournament. Each match is given with its id, which `again` takes."""
    names, counted, live = _names(now), set(before.matches), {fixture.live for fixture in before.fixtures}
    for fixture in now.fixtures:
        if fixture.matches and fixture.matches[-1] not in counted:
            scores = ", ".join(f"{names[player]} {score}" for player, score, _ in fixture_lines(fixture) if player)
            yield f"{fixture_name(now, fixture)}: after match {fixture.matches[-1]}, {scores}"
    for fixture in now.fixtures:
        if fixture.live and fixture.live not in live:
            players = ", ".join(names[player] for player in fixture.players if player)
            yield f"{fixture_name(now, fixture)}: {players} are playing match {fixture.live}"
    if now.paused != before.paused:
        yield "paused" if now.paused else "going on"


async def organise(organiser: Organiser) -> None:
    def note_end() -> None:
        if not organiser.plan.players and not organiser.typed and not organiser.done:
            tell("standard input has closed, so Enter cannot be pressed; --players starts a tournament by itself")

    if not organiser.plan.starts_at:
        listen(organiser.typed.append, note_end)
    async with connected(organiser.session) as driver:
        await fly(organiser, driver)
