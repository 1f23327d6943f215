"""A weekly tournament for a year, on a cluster whose lobbies are killed, cut off and switched off over its start time.

The wall clock skips the days between two starts. Everything around a start runs tick by tick.
"""

import argparse
from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from deadheat_client.net.link import LINKS
from deadheat_client.session.tournament import TournamentSession
from deadheat_protocol.features.tournaments import Plan, Tournament
from deadheat_server.features.tournaments.feature import TournamentFeature
from deadheat_server.features.tournaments.log import CURRENT, PAST, restore
from deadheat_server.features.tournaments.view import view_of
from deadheat_server.records import Moderation
from sim.cluster import Cluster
from sim.computer import Computer, Hardware, make_identity
from sim.tournament_checks import require
from sim.world import World

FIRST = datetime(2027, 1, 8, 20, tzinfo=ZoneInfo("Europe/Paris"))
TROUBLES = "nothing", "takeover", "restart", "store away", "short outage", "long outage"


class Year:
    def __init__(self, seed: int) -> None:
        self.world = World(seed)
        self.cluster = Cluster(self.world, match_seconds=2)
        self.cluster.add_node()
        self.troubles: Counter[str] = Counter()
        self._owner = make_identity(self.world, "owner")
        self._moderation = Moderation(moderators=frozenset([self._owner.id]))
        self._moderate()

    def run(self, weeks: int = 52) -> list[Tournament]:
        """The year's tournaments as their stored events give them, once they have been checked."""
        self._schedule()
        starts = [FIRST + timedelta(weeks=week) for week in range(weeks + 1)]
        missed = set()
        for start in starts[:-1]:
            trouble = self.world.random.choice(TROUBLES)
            self.troubles[trouble] += 1
            if trouble == "long outage":
                missed.add(start)
                self._switch_off()
            else:
                self._evening(start, trouble)
        self._set_clocks(starts[-1] - timedelta(days=1))
        self._switch_on()
        self._settle(starts[-1])
        streams = {
            name: events for name, events in self.cluster.store.streams.items() if name.startswith((CURRENT, PAST))
        }
        by_code = {name.rpartition("/")[2]: events for name, events in streams.items()}
        held = sorted((view_of(restore(*each)) for each in by_code.items()), key=lambda each: each.starts_at or "")
        require([each.starts_at for each in held] == [*map(_utc, starts)], "a week has no tournament, or two")
        for start, each in zip(starts[:-1], held, strict=False):
            wanted = ("cancelled", "server_down") if start in missed else ("finished", None)
            require((each.state, each.called_off) == wanted, f"the one of {start} is {each.state}")
        return held

    def _schedule(self) -> None:
        self._set_clocks(FIRST - timedelta(days=3))
        self.world.run_until(lambda: self.cluster.leader)
        computer = Computer(self.world, self.cluster, self._owner, Hardware(LINKS["broadband"]))
        part = TournamentSession(computer.session)
        plan = Plan(
            "knockout",
            ("breakpoint",),
            first_to=1,
            pause_s=1,
            starts_at=_utc(FIRST),
            repeat="weekly",
            zone="Europe/Paris",
        )
        computer.tell(lambda: part.create(plan))
        self.world.run_until(lambda: part.update() or part.code)  # type: ignore[func-returns-value]
        computer.tell(lambda: part.organise("add_bots", "easy"))
        computer.tell(lambda: part.organise("add_bots", "hard"))
        self.world.run(1000)
        computer.kill()

    def _evening(self, start: datetime, trouble: str) -> None:
        world, cluster = self.world, self.cluster
        self._set_clocks(start - timedelta(hours=1))
        self._switch_on()
        self._settle(start)
        self._set_clocks(start - timedelta(seconds=0.5))
        # The start, the successor's code and the successor itself are all stored within this time.
        world.run(world.random.uniform(400, 900))
        leader = cluster.leader
        assert leader
        if trouble == "takeover":
            leader.kill()
        elif trouble == "restart":
            leader.start()
        elif trouble == "store away":
            cluster.store.away = True
            world.run(world.random.uniform(500, 8000))
            cluster.store.away = False
        elif trouble == "short outage":
            self._switch_off()
            self._set_clocks(start + timedelta(minutes=4))
            self._switch_on()
        self._settle(start + timedelta(weeks=1))

    def _settle(self, next_start: datetime) -> None:
        """Run until the only tournament in progress is the one for this time, and the store has it all."""

        def settled() -> bool:
            leader = self.cluster.leader
            if not (leader and leader.router.lobby) or leader.router.journal.backlog:
                return False
            runners = leader.router.lobby.feature(TournamentFeature).runners.values()
            return [each.record.plan.starts_at for each in runners if not each.record.over] == [_utc(next_start)]

        self.world.run_until(settled, step_ms=200)

    def _moderate(self) -> None:
        """Tell the leader of the moderators every second, as the server's own job does."""
        leader = self.cluster.leader
        if leader and (lobby := leader.router.lobby) and lobby.moderation is not self._moderation:
            leader.carry_out(lobby.moderate(self._moderation, int(self.world.now_ms)))
        self.world.after(1000, self._moderate)

    def _set_clocks(self, at: datetime) -> None:
        for member in self.cluster.members:
            member.set_clock(at.isoformat())

    def _switch_off(self) -> None:
        for lobby in self.cluster.lobbies:
            lobby.kill()

    def _switch_on(self) -> None:
        for lobby in self.cluster.lobbies:
            if not lobby.alive:
                lobby.start()


def _utc(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m sim.club_year", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    year = Year(parser.parse_args().seed)
    states = Counter(each.called_off or each.state for each in year.run())
    print(f"{dict(states)}, through {dict(year.troubles)}")


if __name__ == "__main__":
    main()
