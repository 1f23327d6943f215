"""A seeded evening on a cluster: bots duel and play a tournament while things fail, and then all is mended."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.net.link import LINKS
from deadheat_protocol.bots import make_bot
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.tournaments import CreateTournament, Plan, TournamentNews
from deadheat_protocol.match.results import Result
from deadheat_protocol.timing import AWAY_MS, GREETING_MS
from deadheat_server.cluster.messages import SILENCE_MS
from deadheat_server.core.node.reachability import FIRST_REST_MS
from deadheat_server.features.queue.feature import QueueFeature
from deadheat_server.records import not_counting
from sim.cluster import Cluster, Member
from sim.computer import Computer, Hardware, make_identity
from sim.world import World

GAME = "breakpoint"
DUELLISTS = 4
ENTRANTS = 3
TROUBLE_MS = 30_000
RECOVERY_MS = 150_000
"""For every duellist to finish another match, and the tournament to end, once nothing more fails."""

MISHAPS = ("kill", "stall", "all stall", "cut off", "store away", "bad channel", "reports fail")
FLAWS = (None, "unreachable", "lacks the rules")


class Mishap(Struct, frozen=True):
    kind: str
    victim: int
    """Counted through the lobbies and then the nodes."""
    at_ms: float
    for_ms: float


class Evening(Struct, frozen=True):
    seed: int
    mishaps: tuple[Mishap, ...] = ()
    flaw: str | None = None
    """What is wrong with the first of the three nodes, all evening."""
    match_seconds: int = 4


def some_evening(seed: int) -> Evening:
    random = Random(seed)
    mishaps = tuple(
        Mishap(random.choice(MISHAPS), random.randrange(5), random.uniform(0, TROUBLE_MS), random.uniform(100, 12_000))
        for _ in range(random.randint(1, 8))
    )
    return Evening(seed, mishaps, random.choice(FLAWS), random.choice((3, 6, 12)))


def violations(evening: Evening) -> list[str]:
    cluster = Cluster(World(evening.seed), evening.match_seconds)
    try:
        return _play(evening, cluster)
    except DeadHeatError as error:
        return [f"a bot gave up: {error}", *_untruths(cluster, [])]


def _play(evening: Evening, cluster: Cluster) -> list[str]:
    world = cluster.world
    games = {game: rules for game, rules in CATALOG.items() if game != GAME or evening.flaw != "lacks the rules"}
    cluster.add_node(games).dialable = evening.flaw != "unreachable"
    cluster.add_node()
    cluster.add_node()
    world.run(1500)
    duellists = [_bot(cluster, number) for number in range(DUELLISTS)]
    organiser, code = _organise(cluster)
    entrants = [_bot(cluster, DUELLISTS + number, code) for number in range(ENTRANTS)]
    for mishap in evening.mishaps:
        world.after(mishap.at_ms, partial(_inflict, cluster, mishap))
    world.run(max((mishap.at_ms + mishap.for_ms for mishap in evening.mishaps), default=0) + 1)

    broken, mended_ms = [], world.now_ms
    played = [len(pilot.results) for _, pilot in duellists]
    if not _comes_true(world, lambda: all(len(p.results) > n for (_, p), n in zip(duellists, played, strict=True))):
        broken.append("a player never plays again")
    if not _comes_true(world, lambda: all(pilot.done for _, pilot in entrants)):
        broken.append("the tournament never ends")
    for computer in (organiser, *(computer for computer, _ in duellists + entrants)):
        computer.kill()
    world.run(AWAY_MS)
    if not _comes_true(world, lambda: not any(_leftovers(cluster))):
        broken.append(f"not idle at the end: {', '.join(_leftovers(cluster))}")
    if evening.flaw == "lacks the rules" and cluster.nodes[0].ordered_ms:
        broken.append("a node was chosen for rules that it lacks")
    if evening.flaw == "unreachable" and not _rested(cluster.nodes[0], mended_ms + SILENCE_MS):
        broken.append("a node that nobody reaches was not rested")
    shown = [result for _, pilot in duellists + entrants for result in pilot.results]
    return [*broken, *_untruths(cluster, shown)]


def _computer(cluster: Cluster, number: int) -> Computer:
    hardware = Hardware(LINKS["broadband"], address=f"192.0.2.{number + 1}", frame_rate=30)
    return Computer(cluster.world, cluster, make_identity(cluster.world, f"Bot {number}", bot=True), hardware)


def _bot(cluster: Cluster, number: int, tournament: str | None = None) -> tuple[Computer, Autopilot]:
    computer = _computer(cluster, number)
    bot_for = partial(make_bot, skill="medium", seed=number)
    pilot = Autopilot(computer.session, GAME, bot_for, matches=0, tournament=tournament)
    computer.hand_over(pilot)
    cluster.world.run_until(lambda: computer.session.phase == "online")
    return computer, pilot


def _organise(cluster: Cluster) -> tuple[Computer, str]:
    organiser = _computer(cluster, 100)
    session = organiser.session
    organiser.tell(lambda: session.request(CreateTournament(Plan("heats", (GAME,), "", 2, 1, ENTRANTS, 1))))
    cluster.world.run_until(lambda: session.news.latest(TournamentNews))
    news = session.news.latest(TournamentNews)
    assert news
    return organiser, news.tournament.tournament


def _inflict(cluster: Cluster, mishap: Mishap) -> None:
    victim, undo = cluster.members[mishap.victim], partial(cluster.world.after, mishap.for_ms)

    def for_a_while(target: object, **values: object) -> None:
        for name, value in values.items():
            setattr(target, name, value)
            undo(partial(setattr, target, name, _MENDED[name]))

    match mishap.kind:
        case "kill" if victim.alive:
            victim.kill()
            undo(victim.start)
        case "stall":
            victim.stall(mishap.for_ms)
        case "all stall":
            cluster.stall(mishap.for_ms)
        case "cut off":
            for_a_while(victim, cut_off=True)
        case "store away":
            for_a_while(cluster.store, away=True)
        case "bad channel":
            for_a_while(cluster, drop_share=0.3, longest_delay_ms=mishap.for_ms / 4)
        case "reports fail":
            for_a_while(victim, reports_fail=True)


_MENDED = {"cut_off": False, "away": False, "drop_share": 0.0, "longest_delay_ms": 2.0, "reports_fail": False}


def _comes_true(world: World, condition: Callable[[], object]) -> bool:
    with suppress(TimeoutError):
        world.run_until(condition, RECOVERY_MS, step_ms=500)
        return True
    return False


def _rested(node: Member, since_ms: float) -> bool:
    """Whether it was left alone from the calling off of a match until its rest was over."""
    ordered_ms = [ms for ms in node.ordered_ms if ms > since_ms]
    return not any(GREETING_MS + 1000 < later - ms < FIRST_REST_MS for ms, later in combinations(ordered_ms, 2))


def _leftovers(cluster: Cluster) -> Iterator[str]:
    if sum(member.router.lobby is not None for member in cluster.lobbies) != 1:
        yield "not one lobby leads"
    for member in cluster.members:
        yield from (f"{member.name}'s {name}" for name, things in _held_by(member).items() if things)


def _held_by(member: Member) -> dict[str, object]:
    router = member.router
    held: dict[str, object] = {"connections": router.connections, "outbox": member.outbox}
    if node := router.node:
        held["matches"] = node.matches
    if lobby := router.lobby:
        placements = lobby.placements
        held |= {
            "guests": lobby.guests,
            "tickets": lobby.feature(QueueFeature).duels.queue.tickets,
            "offers": lobby.feature(QueueFeature).duels.offers.by_guest,
        }
        held |= {"placements": placements.by_match, "seats": placements.by_player, "journal": router.journal.backlog}
        held["orders"] = sum(node.pending for node in placements.roster.nodes.values())
    return held


def _untruths(cluster: Cluster, shown: list[Result]) -> Iterator[str]:
    records = cluster.store.records
    stored = {record.result.match: record for record in records}
    if max(Counter(record.result.match for record in records).values(), default=0) > 1:
        yield "a match is stored twice"
    for result in shown:
        if result.match not in stored:
            yield "a result was shown and lost"
        elif result != stored[result.match].result and not (
            # It was shown from the outbox of a node that was cut off for so long that the match was given up.
            result.match in cluster.store.discounted
            and not_counting(replace(stored[result.match], result=result)) == stored[result.match]
        ):
            yield "a result was shown otherwise than it is stored"
    if any(match_id in stored and stored[match_id].result.rated for match_id in cluster.said_not_to_count):
        yield "a match that was said not to count is rated"
    if cluster.orders_without_lease:
        yield "a lobby gave orders without the lease"
