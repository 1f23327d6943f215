"""One simulated match from a seed, and what it shows of the promise."""

from collections.abc import Callable
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.net.link import LINKS, Link
from deadheat_protocol.bots import make_bot
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.match.replay import differences, read_replay, recompute, rerun
from deadheat_protocol.match.results import Result
from deadheat_protocol.timing import COUNTDOWN_MS
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.config.settings import Settings
from sim.camera import Camera
from sim.computer import Computer, Hardware, make_identity
from sim.hands import ByHand
from sim.world import Host, World

DRIFT_PPM = 200
FRAME_RATES = (20, 30, 60, 75, 120, 144, 240)
MISHAPS = ("outage", "reset", "sleep", "stall")
MOST_VOIDS = 4
NAMES = ("first", "second")


class Mishap(Struct, frozen=True):
    kind: str
    at_ms: int
    length_ms: int
    player: int


class Plan(Struct, frozen=True):
    """Two `medium` bots, and everything that happens to them. The seed fixes the match and the bots."""

    game: str
    seed: int
    computers: tuple[Hardware, Hardware] = (Hardware(), Hardware())
    seconds: int = 0
    mishaps: tuple[Mishap, ...] = ()
    spectators: tuple[tuple[int, Hardware], ...] = ()
    """When each joins, in match time, and on what."""
    by_hand: bool = True
    """Whether moves are pressed and stamped as a person's are, or handed in with the times that were planned."""


class Findings(Struct):
    """Whatever is by player is in the order of the plan, not of the seats."""

    result: Result
    scores: tuple[int, ...]
    places: tuple[int | None, ...]
    accepted: tuple[int, ...]
    voids: tuple[int, ...]
    desyncs: int
    frames: int
    wrong_frames: int
    faults: list[str]


def some_hardware(random: Random, link: Link) -> Hardware:
    return Hardware(link, random.uniform(0, 1e9), random.uniform(-DRIFT_PPM, DRIFT_PPM), random.choice(FRAME_RATES))


def some_plan(seed: int, seconds: int = 0) -> Plan:
    """Any game on any links, with spectators and, one time in two, with mishaps."""
    random = Random(seed)
    span_ms = (seconds or 40) * 1000

    def hardware() -> Hardware:
        return some_hardware(random, random.choice([*LINKS.values()]))

    mishaps = tuple(
        Mishap(random.choice(MISHAPS), random.randrange(span_ms), random.choice((80, 400, 900, 3000)), player)
        for player in random.sample(range(2), random.choice((0, 0, 1, 2)))
    )
    spectators = tuple((random.randrange(-2000, span_ms // 2), hardware()) for _ in range(random.randrange(3)))
    return Plan(random.choice([*CATALOG]), seed, (hardware(), hardware()), seconds, mishaps, spectators)


def play(plan: Plan, tamper: Callable[[FromClient], FromClient] | None = None, *, film: bool = True) -> Findings:
    """Play a plan. `tamper` modifies the first player's client, and `film` checks every frame."""
    world = World(plan.seed)
    host = Host(world, Settings(seed=plan.seed, match_seconds=plan.seconds))
    players = [_player(world, host, plan, index) for index in range(2)]
    if tamper:
        players[0].tamper = tamper
    cameras = [Camera(player) for player in players if film]
    world.run_until(lambda: all(player.session.match and player.session.match.begin for player in players))
    (match,) = host.node.matches.values()
    followed = [player.session.match for player in players]
    origin_ms = match.origin_ms or COUNTDOWN_MS
    spectators: list[Computer] = []

    def spectate(hardware: Hardware) -> None:
        spectator = Computer(world, host, None, hardware)
        spectator.tell(lambda: spectator.session.watch(match.order.match, spectator.local_ms))
        spectators.append(spectator)
        cameras.append(Camera(spectator))

    for at_ms, hardware in plan.spectators:
        world.at(origin_ms + at_ms, lambda hardware=hardware: spectate(hardware))  # type: ignore[misc]
    for mishap in plan.mishaps:
        world.at(origin_ms + mishap.at_ms, lambda m=mishap: _befall(m, players[m.player], cameras))  # type: ignore[misc]
    world.run_until(lambda: host.records, step_ms=250)
    sessions = [each for each in (*followed, *(spectator.session.match for spectator in spectators)) if each]
    world.run_until(lambda: all(each.over for each in sessions), step_ms=250)

    result, replay = host.records[0].result, read_replay(host.records[0].replay)
    faults = differences(result, recompute(replay, CATALOG))
    faults += [
        f"a client ended with {s.failure or s.ended}" for s in sessions if not s.ended or s.ended.result != result
    ]
    truth = rerun(replay, CATALOG)
    if host.records[0].story.attempts != truth.story.attempts:
        faults.append("the audit would see other attempts than the replay holds")
    counts = [camera.count(truth.timeline, truth.outcome.end_ms) for camera in cameras]
    placings = sorted(result.players, key=lambda placing: NAMES.index(placing.name))
    return Findings(
        result=result,
        scores=tuple(placing.score for placing in placings),
        places=tuple(placing.place for placing in placings),
        accepted=tuple(placing.moves for placing in placings),
        voids=tuple(max(placing.voided, each.voids) for placing, each in zip(placings, sessions, strict=False)),
        desyncs=sum(each.desyncs for each in sessions),
        frames=sum(drawn for drawn, _ in counts),
        wrong_frames=sum(wrong for _, wrong in counts),
        faults=faults,
    )


def on_a_perfect_link(plan: Plan) -> Findings:
    return play(replace(plan, computers=(Hardware(), Hardware()), mishaps=(), spectators=(), by_hand=False), film=False)


def violations(plan: Plan) -> list[str]:
    """Every way in which playing the plan breaks the promise."""
    found = play(plan)
    broken = [*found.faults]
    if found.result.end != "finished":
        broken.append(f"the match ended as {found.result.end}")
    if found.desyncs:
        broken.append(f"{found.desyncs} desyncs")
    if found.wrong_frames or not found.frames:
        broken.append(f"{found.wrong_frames} of {found.frames} frames showed a world that the server did not have")
    # The worst link does delay a few moves by more than can be forgiven.
    if not plan.mishaps and sum(found.voids) > MOST_VOIDS:
        broken.append(f"{sum(found.voids)} honest moves were void")
    # A bot that is cut off for longer than moves take to settle may be playing against old news.
    cut_off = any(mishap.length_ms > 400 or mishap.kind in ("reset", "sleep") for mishap in plan.mishaps)
    if not any(found.voids) and not cut_off and found.scores != (perfect := on_a_perfect_link(plan).scores):
        broken.append(f"the scores were {found.scores}, and {perfect} on a perfect link")
    return broken


def _player(world: World, host: Host, plan: Plan, index: int) -> Computer:
    computer = Computer(world, host, make_identity(world, NAMES[index]), plan.computers[index])
    seed = 2 * plan.seed + index
    pilot = ByHand if plan.by_hand else Autopilot
    computer.hand_over(pilot(computer.session, plan.game, lambda game: make_bot(game, "medium", seed)))
    return computer


def _befall(mishap: Mishap, computer: Computer, cameras: list[Camera]) -> None:
    if mishap.kind == "outage":
        computer.lose_link(mishap.length_ms)
    elif mishap.kind == "sleep":
        computer.sleep(mishap.length_ms, clock_stops=mishap.at_ms % 2 == 0)
    elif mishap.kind == "reset":
        computer.reset_connections()
    else:
        computer.host.stall(mishap.length_ms)
        for camera in cameras:
            camera.blind_until_ms = computer.world.now_ms + mishap.length_ms
