"""A simulated queue full of players who spoil their matches, and two who do not."""

from itertools import count

from deadheat_protocol.wire import messages
from sim.computer import Hardware, make_identity
from tests.rigs.town import Person, Town

QUEUE = messages.Queue(("breakpoint",))
KINDS = [
    "declines",
    "declines late",
    "is silent",
    "hangs up",
    "never sits down",
    "accepts late and never sits down",
    "leaves at once",
]


class Player:
    """Stays in the queue, and answers each offer in its own way."""

    def __init__(self, town, kind, *, address, new_keys=False, rating=None):
        self.town, self.kind, self.address, self.new_keys, self.rating = town, kind, address, new_keys, rating
        self.identity = None
        self._arrive()
        self._look()

    def _arrive(self):
        town = self.town
        if self.identity is None or self.new_keys:
            self.identity = make_identity(town.world, self.kind[:20])
            town.host.ratings[self.identity.id] = {"breakpoint": self.rating} if self.rating else {}
        self.person = Person(town.world, town.host, self.identity, Hardware(address=self.address()))
        self.person.ask(QUEUE)
        self._offered_ms = None
        if "never sits" in self.kind:
            self.person.session.claim = lambda seat, now_ms: None

    def _look(self):
        world, person = self.town.world, self.person
        status = person.status
        if status.offer:
            made_ms = person.session.status_ms + status.offer.left_ms - 10_000
            if self._offered_ms is None or abs(made_ms - self._offered_ms) > 50:
                self._offered_ms = made_ms
                late = "late" in self.kind
                self._delay_ms = world.random.uniform(*((2000, 9500) if late else (0, 1500)))
            if world.now_ms >= self._offered_ms + self._delay_ms and not status.offer.accepted:
                self._answer()
        elif self.kind == "leaves at once" and person.match and person.match.phase == "live":
            person.leave()
        elif self._offered_ms is not None and not (status.queued or status.seat):
            self._again()
        world.after(50, self._look)

    def _answer(self):
        if "declines" in self.kind:
            self.person.ask(messages.Cancel())
        elif self.kind == "hangs up":
            self._again()
        elif self.kind != "is silent":
            self.person.ask(messages.Accept())

    def _again(self):
        if self.kind == "honest":
            self._offered_ms = None
            self.person.ask(QUEUE)
        else:
            self.person.kill()
            self._arrive()


def time_to_meet(seed, kinds, *, head_start_ms, new_keys=False, addresses="own"):
    """From when the second of two honest players queues until they have seats in one match."""
    town = Town(seed)
    random, unused = town.world.random, (f"10.0.{n // 256}.{n % 256}" for n in count())

    def address():
        own = next(unused)
        return {"own": lambda: own, "shared": lambda: "192.0.2.1", "new": lambda: next(unused)}[addresses]

    for kind in kinds:
        Player(town, kind, address=address(), new_keys=new_keys)
    town.run(head_start_ms)
    ann = Player(town, "honest", address=address(), rating=random.choice([900, None]))
    town.run(random.uniform(0, 8000))
    bob = Player(town, "honest", address=address(), rating=random.choice([None, 2300]))
    since_ms, seats = town.world.now_ms, town.host.lobby.placements.by_player
    town.until(lambda: seats.get(ann.identity.id, "none") is seats.get(bob.identity.id), 120_000, 50)
    return town.world.now_ms - since_ms
