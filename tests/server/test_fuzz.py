"""Whatever a client sends, the server does not crash or hang, and a match beside it is untouched.

DEADHEAT_CASES sets the number of cases.
"""

import asyncio
import logging
from collections import Counter
from contextlib import suppress
from random import Random

from msgspec import inspect
from websockets.frames import Frame, Opcode

from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.formats import codec
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from sim.computer import make_identity
from tests.rigs.fuzz import CASES, damaged, value_of
from tests.rigs.sockets import UPGRADE, dial, eventually, serve
from tests.rigs.town import Town

KINDS = [inspect.type_info(kind) for kind in messages.FROM_CLIENT.values()]
CASES_A_TOWN = 3000


class Vandal:
    """One connection that gets as deep as an honest one would, and then says anything."""

    def __init__(self, town, mob, seat=None):
        self.town, self.mob, self.open, self.is_in_lobby = town, mob, True, False
        self.peer = town.host.connect(self, "203.0.113.9")
        random = mob.random
        if seat or (mob.seats and random.random() < 0.4):
            seat = seat or random.choice(mob.seats[-4:])
            self.say(codec.pack(messages.Claim(PROTOCOL_VERSION, seat.match, seat.token)))
        elif random.random() < 0.2:
            self.say(codec.pack(messages.Watch(PROTOCOL_VERSION, mob.words[0])))
        elif random.random() < 0.9:
            self.say(codec.pack(messages.Hello(PROTOCOL_VERSION)))

    def say(self, data):
        self.town.world.after(0, lambda: self.town.host.deliver(self.peer, data))

    def write(self, data):
        if data is None:
            self.open = False
            return
        message, mob = messages.decode(data, messages.FROM_SERVER), self.mob
        mob.heard[type(message)] += 1
        if isinstance(message, messages.Nonce):
            self.say(codec.pack(mob.random.choice(mob.identities).login(message.nonce, "server.test", CATALOG)))
        elif isinstance(message, messages.Status):
            if message.seat and message.seat not in mob.seats:
                mob.seats.append(message.seat)
                mob.replace(mob.random.randrange(len(mob.vandals)), message.seat)
            mob.words[1:] = [*mob.words[1:][-8:], *([message.room.code, message.room.owner] if message.room else [])]
            if message.offer:
                self.say(codec.pack(messages.Accept()))
            self.is_in_lobby = True


class Mob:
    def __init__(self, town, seed, match_id):
        self.random, self.town = Random(seed), town
        self.identities = [make_identity(town.world, f"v{index}") for index in range(12)]
        self.words, self.seats, self.heard = [match_id], [], Counter()
        self.vandals = [None] * 12

    def act(self):
        random = self.random
        index = random.randrange(len(self.vandals))
        if not (vandal := self.vandals[index]) or not vandal.open:
            self.replace(index)
        else:
            vandal.say(self._data(vandal))

    def replace(self, index, seat=None):
        if self.vandals[index]:
            self.vandals[index].say(None)
        self.vandals[index] = Vandal(self.town, self, seat)

    def _data(self, vandal):
        random = self.random
        chance = random.random()
        if chance < 0.005:
            return None
        if chance < 0.015:
            return random.randbytes(random.randrange(60))
        if chance < 0.06:
            data = codec.pack(value_of(random.choice(KINDS), random, self.words))
            return damaged(data, random) if chance < 0.035 else data
        # Mostly what is valid where it is said, or no connection would live to reach the deeper states.
        word, game, number = random.choice(self.words), random.choice([*CATALOG]), int(self.town.world.now_ms)
        if vandal.is_in_lobby:
            choices = [["queue", [game]], ["accept"], ["cancel"], ["rematch"], ["create_room", game], ["leave_room"]]
            choices += [["join_room", word], ["ready", True], ["ready", True], ["set_room", game, False]]
            choices += [["remove", word.lower()], ["swap", word.lower(), None], ["swap", None, word.lower()]]
            choices += [[["queue", [*CATALOG]], ["ready", True], ["rematch"]][vandal.peer % 3]] * 30
        else:
            stamp = random.randrange(-500, 6000)
            choices = [["play", number, stamp, [5, 5, 5]], ["pong", stamp, random.randrange(99), random.randbytes(9)]]
            choices = choices * 10 + [["leave"]]
        return codec.pack(random.choice(choices))


def play_beside(seed, cases):
    town = Town(seed, match_seconds=12)
    people = town.duel(game=[*CATALOG][seed % len(CATALOG)])
    for index, person in enumerate(people):
        person.play_as_bot(seed=index)
    matches = [person.match for person in people]
    mob = Mob(town, seed, matches[0].id)
    for _ in range(cases):
        mob.act()
        town.run(15_000 / CASES_A_TOWN)
    town.until(lambda: all(match.ended for match in matches))
    for person in people:
        person.kill()
    town.run(80_000)
    assert town.leftovers() == set()
    result = matches[0].ended.result
    return mob.heard, [(p.score, p.moves, p.voided, m.desyncs) for p, m in zip(result.players, matches, strict=True)]


def test_any_messages_in_any_order_leave_the_match_beside_them_untouched():
    heard = Counter()
    for seed in range(max(3, -(-CASES // CASES_A_TOWN))):
        replies, disturbed = play_beside(seed, CASES_A_TOWN)
        assert disturbed == play_beside(seed, 0)[1], f"seed {seed}"
        heard += replies
    assert {messages.Moved, messages.Stopped, messages.Void, messages.Ended, messages.Error} <= heard.keys()


def some_bytes(random):
    frames = b"".join(
        Frame(random.choice([*Opcode]), codec.pack(value_of(random.choice(KINDS), random))[:125]).serialize(mask=True)
        for _ in range(random.randrange(1, 4))
    )
    target = random.choice(["/", "/api/rankings?game=groove&limit=5", "/matches/abc", "/api/players/a", "/api/rooms/k"])
    request = f"GET {target} HTTP/1.1\r\nHost: 127.0.0.1\r\nX-Forwarded-For: 203.0.113.9\r\n\r\n".encode()
    return random.choice(
        [random.randbytes(40), damaged(request, random), damaged(UPGRADE, random), UPGRADE + damaged(frames, random)]
    )


async def test_any_bytes_on_the_socket_end_only_that_connection(caplog):
    async def vandalise(seeds):
        for seed in seeds:
            reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
            writer.write(some_bytes(Random(seed)))
            async with asyncio.timeout(60):
                with suppress(OSError):
                    writer.write_eof()
                    await reader.read()
            writer.transport.abort()

    seeds = iter(range(CASES))
    async with serve(trusted_proxy=("127.0.0.1/32",)) as server:
        await asyncio.gather(*(vandalise(seeds) for _ in range(8)))
        await eventually(lambda: not server._gateway.connections)
        assert not server._router.connections
        async with dial(server) as wire:
            assert isinstance(await wire.log_in(), messages.Welcome)
    assert [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR] == []
