"""Matches played straight on the rules: no server, no link and no clock."""

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.bots import SKILLS, make_bot
from deadheat_protocol.match.replay import Replay
from deadheat_protocol.match.results import Placing, Result
from deadheat_protocol.match.story import LoggedMove
from deadheat_protocol.rules import NO_OPTIONS, Move, Setup, Standings, Verdict


class Bout(Struct):
    moves: list[Move]
    verdicts: list[Verdict]
    state: object
    standings: Standings


class Table:
    """A match that is taken forward by hand."""

    def __init__(self, rules, seats=1, seed=1, limit_ms=0, version=None, options=NO_OPTIONS):
        self.rules, self.setup = rules, Setup(version or rules.version, seed, seats, limit_ms, options)
        self.state, self.moves, self.verdicts = rules.start(self.setup), [], []
        self._numbers = [0] * seats

    @property
    def standings(self):
        return self.rules.standings(self.state)

    def wait(self, to_ms):
        """Advance, and return the verdicts on the way."""
        return self._take(self.rules.advance(self.state, to_ms))

    def press(self, at_ms, *presses):
        """Make (seat, action) moves in one millisecond, and return their verdicts."""
        self.wait(at_ms)
        moves = []
        for seat, action in sorted(presses, key=lambda press: press[0]):
            self._numbers[seat] += 1
            moves.append(Move(at_ms, seat, self._numbers[seat], action))
        self.moves += moves
        return self._take(self.rules.apply(self.state, moves))

    def _take(self, step):
        self.state = step.state
        self.verdicts += step.verdicts
        return step.verdicts


def play(rules, setup, bots):
    """Let bots play to the end, which the rules or the setup's limit must bring."""
    table, wakes = Table(rules, setup.seats, setup.seed, setup.limit_ms, setup.version, setup.options), [1] * len(bots)
    while True:
        at_ms = min(wakes)
        table.wait(at_ms)
        if table.standings.ended_ms is not None:
            return Bout(table.moves, table.verdicts, table.state, table.standings)
        world, presses = rules.world(table.state), []
        for seat, bot in enumerate(bots):
            while wakes[seat] == at_ms:
                action, wakes[seat] = bot.think(world, at_ms)
                assert wakes[seat] > at_ms or (action is not None and wakes[seat] == at_ms)
                if action is not None:
                    presses.append((seat, action))
        if presses:
            table.press(at_ms, *presses)


def mixed_bots(game, setup):
    """A bot for each seat, of each skill in turn."""
    return [make_bot(game, SKILLS[(setup.seed + seat) % 3], setup.seed + seat) for seat in range(setup.seats)]


def replay_of_bout(rules, setup, bout):
    """The replay that a server would keep of a finished bout."""
    scores, made = bout.standings.scores, [move.seat for move in bout.moves]
    players = tuple(
        Placing(f"p{seat}", f"Bot {seat + 1}", True, 1 + sum(s > score for s in scores), score, made.count(seat), 0, 40)
        for seat, score in enumerate(scores)
    )
    result = Result("bout", rules.id, setup.version, setup.seed, False, "finished", "2026-12-25T12:00:00Z", players)
    return Replay(
        setup,
        replace(result, options=setup.options),
        tuple(LoggedMove(m.stamp, m.seat, m.number, m.action, 20, 40) for m in bout.moves),
    )
