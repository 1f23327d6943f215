"""Seeded tournaments on the real lobby, node and clients, with everything going wrong, and what must hold anyway."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from deadheat_client.bots.autopilot import IDLE_MS, Autopilot
from deadheat_client.identity import Identity
from deadheat_client.net.link import LINKS
from deadheat_client.session.tournament import TournamentSession
from deadheat_protocol.bots import SKILLS, Bot, make_bot
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.tournaments import MAX_ENTRANTS, Order, Plan, Tournament
from deadheat_server.config.settings import Settings
from deadheat_server.features.tournaments.feature import TournamentFeature
from deadheat_server.features.tournaments.log import CURRENT, restore
from deadheat_server.features.tournaments.view import view_of
from sim.computer import Computer, Hardware, make_identity
from sim.tournament_checks import check_absence, check_fixtures, check_table, require
from sim.world import Host, World

MATCH_SECONDS = 3
"""So short that many matches are dead heats."""
TROUBLE_MS = 90_000
LONGEST_MS = 3_600_000


class Summary(Struct):
    seed: int
    tournament: Tournament
    minutes: float
    troubles: Counter[str]


class _Entrant(Autopilot):
    """Stays connected when it is refused or its part is over, as a person would."""

    def step(self, now_ms: float) -> float:
        try:
            return super().step(now_ms)
        except DeadHeatError:
            return IDLE_MS


class Evening:
    def __init__(self, seed: int, entrants: int | None = None) -> None:
        self.world = World(seed)
        self._seed, self._random = seed, self.world.random
        self._size = entrants or round(2 * (MAX_ENTRANTS / 2) ** self._random.random() ** 1.5)
        self._host = Host(self.world, Settings(seed=seed, match_seconds=MATCH_SECONDS))
        self._computers: dict[Identity, Computer] = {}
        self._troubles: Counter[str] = Counter()
        self._troubled: set[str] = set()
        self._annulled: set[str] = set()
        self._barred: set[str] = set()
        self._bot_seeds = count(seed * 1_000_000)
        self._organiser = self._connect(make_identity(self.world, "organiser"))
        self._organising = TournamentSession(self._organiser.session)
        self._code = ""

    def run(self) -> Summary:
        random, world = self._random, self.world
        plan = Plan(
            format=random.choice(("heats", "knockout")),
            games=tuple(random.sample(list(CATALOG), random.randint(1, len(CATALOG)))),
            rounds=random.randint(1, 4),
            first_to=random.choice((1, 1, 2, 3)),
        )
        self._open(plan)
        steady = {identity.id for identity in self._computers}
        kinds = self._trouble_kinds()
        for trouble in random.choices(list(kinds), list(kinds.values()), k=random.randint(3, 10 + self._size // 8)):
            world.after(random.uniform(0, TROUBLE_MS) * random.random(), partial(self._cause, trouble))
        started_ms = world.now_ms
        world.run_until(self._is_over, LONGEST_MS, step_ms=500)
        minutes = (world.now_ms - started_ms) / 60_000
        world.run_until(lambda: self._view() and not self._host.router.journal.backlog)
        tournament = self._view()
        assert tournament
        self._check(tournament, plan, steady - self._troubled)
        return Summary(self._seed, tournament, minutes, self._troubles)

    def _open(self, plan: Plan) -> None:
        self._organiser.tell(lambda: self._organising.create(plan))
        self.world.run_until(lambda: self._organising.update() or self._organising.code)  # type: ignore[func-returns-value]
        self._code = self._organising.code or ""
        house_bots = self._random.choice((0, 0, self._random.randrange(self._size)))
        for _ in range(self._size - house_bots):
            self._arrive()
        if house_bots:
            self._organise("add_bots", self._random.choice(SKILLS), house_bots)
        self.world.run_until(lambda: (view := self._view()) and len(view.standings) == self._size, step_ms=500)
        self._organise("start")
        self.world.run_until(lambda: (view := self._view()) and view.state == "running", step_ms=100)
        self.world.run_until(lambda: not self._host.router.journal.backlog)

    def _view(self) -> Tournament | None:
        runner = self._host.lobby.feature(TournamentFeature).runners.get(self._code)
        return runner.view(int(self.world.now_ms)) if runner else None

    def _is_over(self) -> bool:
        matches = self._host.node.matches.values()
        seated = Counter(m.order.players[seat.index].id for m in matches for seat in m.seats if not seat.left)
        require(max(seated.values(), default=0) <= 1, "someone is in two matches")
        view = self._view()
        return bool(view and view.over)

    def _check(self, tournament: Tournament, plan: Plan, steady: set[str]) -> None:
        if tournament.called_off:
            require(not steady and not tournament.matches, "it was called off although somebody came")
            return
        require(tournament.state == "finished", "it did not finish")
        results = {r.result.match: r.result for r in self._host.records if r.result.tournament == self._code}
        results = {match: result for match, result in results.items() if result.end != "aborted"}
        removed = {standing.id for standing in tournament.standings if standing.attendance == "removed"}
        self._annulled.update(match for match, result in results.items() if removed & {p.id for p in result.players})
        counted = Counter(tournament.matches)
        require(max(counted.values(), default=1) == 1, "a result counts twice")
        require(results.keys() - self._annulled <= counted.keys() <= results.keys(), "a result is lost or invented")
        check_fixtures(tournament, steady)
        check_table(tournament, plan, results)
        check_absence(tournament, results, self._barred)
        stored = self._host.store.streams[CURRENT + self._code]
        restored = view_of(restore(self._code, stored))
        require(restored == tournament, "its stored events make another tournament")
        self._troubles["dead heat"] = sum([p.place for p in r.players].count(1) > 1 for r in results.values())
        self._troubles["walkover"] = sum(fixture.state == "awarded" for fixture in tournament.fixtures)

    def _connect(self, identity: Identity) -> Computer:
        link = LINKS[self._random.choice(("broadband", "broadband", "mobile"))]
        return Computer(self.world, self._host, identity, Hardware(link, frame_rate=20))

    def _arrive(self, identity: Identity | None = None) -> None:
        identity = identity or make_identity(self.world, f"p{len(self._computers)}")
        self._host.ratings.setdefault(identity.id, dict.fromkeys(CATALOG, self._random.uniform(1000, 2000)))
        computer = self._computers[identity] = self._connect(identity)
        skill = self._random.choice(SKILLS)

        def bot_for(game: str) -> Bot:
            return make_bot(game, skill, next(self._bot_seeds))

        computer.hand_over(_Entrant(computer.session, None, bot_for, tournament=self._code))

    def _organise(self, order: Order, subject: str = "", number: int = 1) -> None:
        self._organiser.tell(lambda: self._organising.organise(order, subject, number))

    def _victim(self) -> tuple[Identity, Computer]:
        identity = self._random.choice(list(self._computers))
        self._troubled.add(identity.id)
        return identity, self._computers[identity]

    def _cause(self, trouble: Callable[[], None]) -> None:
        if (view := self._view()) and not view.over:
            self._troubles[trouble.__name__.strip("_").replace("_", " ")] += 1
            trouble()

    def _trouble_kinds(self) -> dict[Callable[[], None], int]:
        return {
            self._late_entry: 3,
            self._leaver: 3,
            self._crashed_client: 3,
            self._outage: 3,
            self._server_crash: 2,
            self._aborted_match: 2,
            self._store_away: 1,
            self._pause: 1,
            self._removal: 2,
            self._hold: 1,
            self._ban: 1,
            self._match_played_again: 2,
            self._organiser_gone: 1,
        }

    def _late_entry(self) -> None:
        self._arrive()

    def _leaver(self) -> None:
        _, computer = self._victim()
        assert computer.pilot
        part = computer.pilot.tournament
        computer.tell(part.leave)
        if match := computer.session.match:
            computer.tell(match.leave)
        if self._random.random() < 0.5:
            self.world.after(self._random.uniform(0, 30_000), lambda: computer.tell(lambda: part.enter(self._code)))

    def _crashed_client(self) -> None:
        identity, computer = self._victim()
        computer.kill()
        if self._random.random() < 0.5:
            self.world.after(self._random.uniform(0, 40_000), lambda: self._arrive(identity))

    def _outage(self) -> None:
        self._victim()[1].lose_link(self._random.uniform(1000, 50_000))

    def _server_crash(self) -> None:
        moderation = self._host.lobby.moderation
        self._host.restart()
        self._host.carry_out(self._host.lobby.moderate(moderation, int(self.world.now_ms)))

    def _aborted_match(self) -> None:
        if matches := list(self._host.node.matches):
            self._host.lobby.placements.abort(self._random.choice(matches))

    def _store_away(self) -> None:
        self._host.store.away = True
        self.world.after(self._random.uniform(500, 10_000), lambda: setattr(self._host.store, "away", False))

    def _pause(self) -> None:
        self._organise("pause")
        # Twice, in case the server crashes just as the first arrives.
        for wait_ms in (self._random.uniform(0, 20_000), 2 * TROUBLE_MS):
            self.world.after(wait_ms, lambda: self._organise("resume"))

    def _removal(self) -> None:
        self._organise("remove", self._victim()[0].id)

    def _hold(self) -> None:
        self._bar("held")

    def _ban(self) -> None:
        self._bar("players")

    def _bar(self, field: str) -> None:
        """Add a player to a set of the lobby's `Moderation`."""
        player_id, lobby = self._victim()[0].id, self._host.lobby
        self._barred.add(player_id)
        moderation = replace(lobby.moderation, **{field: getattr(lobby.moderation, field) | {player_id}})
        self._host.carry_out(lobby.moderate(moderation, int(self.world.now_ms)))

    def _match_played_again(self) -> None:
        view = self._view()
        if matches := [*view.matches[-3:], *self._host.node.matches] if view else []:
            self._annulled.add(match := self._random.choice(matches))
            # A tie's running match is annulled with an earlier one.
            self._annulled.update(self._host.node.matches)
            self._organise("play_again", match)

    def _organiser_gone(self) -> None:
        self._organiser.kill()


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m sim.tournaments", description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="how many tournaments (default: 200)")
    parser.add_argument("--seed", type=int, default=1, help="the first seed (default: 1)")
    parser.add_argument("--entrants", type=int, help="in each (default: 2 to 256, by seed)")
    options = parser.parse_args()
    troubles: Counter[str] = Counter()
    failures = 0
    for seed in range(options.seed, options.seed + options.count):
        try:
            summary = Evening(seed, options.entrants).run()
        except Exception as error:
            failures += 1
            print(f"seed {seed}: FAILED: {error!r}", flush=True)
            continue
        troubles += summary.troubles
        shown = summary.tournament
        played = f"{len(shown.standings)} entrants, {len(shown.matches)} matches, {summary.minutes:.1f} min"
        print(f"seed {seed}: {shown.format}, {played}", flush=True)
    print(f"{options.count - failures} of {options.count} held, through {dict(troubles.most_common())}")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
