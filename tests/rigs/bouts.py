"""A match between bots, played straight on the rules: no server, no link and no clock."""

from msgspec import Struct

from deadheat_protocol.rules import Move, Standings, Verdict


class Bout(Struct):
    moves: list[Move]
    verdicts: list[Verdict]
    state: object
    standings: Standings


def play(rules, setup, bots):
    """Play to the end, which the rules or the setup's limit must bring."""
    state, moves, verdicts = rules.start(setup), [], []
    wakes, numbers = [1] * len(bots), [0] * len(bots)
    while True:
        at_ms = min(wakes)
        step = rules.advance(state, at_ms)
        state = step.state
        verdicts += step.verdicts
        standings = rules.standings(state)
        if standings.ended_ms is not None:
            return Bout(moves, verdicts, state, standings)
        world, made = rules.world(state), []
        for seat, bot in enumerate(bots):
            while wakes[seat] == at_ms:
                action, wakes[seat] = bot.think(world, at_ms)
                assert wakes[seat] > at_ms or (action is not None and wakes[seat] == at_ms)
                if action is not None:
                    numbers[seat] += 1
                    made.append(Move(at_ms, seat, numbers[seat], action))
        if made:
            step = rules.apply(state, made)
            state = step.state
            verdicts += step.verdicts
            moves += made
