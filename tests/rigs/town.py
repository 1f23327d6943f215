"""A simulated server, and people who use it by hand."""

from itertools import count

from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.net.link import LINKS
from deadheat_protocol.bots import make_bot
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.wire import messages
from deadheat_server.config.settings import Settings
from deadheat_server.features.queue.feature import QueueFeature
from deadheat_server.features.rooms.feature import RoomFeature
from sim.computer import Computer, Hardware, make_identity
from sim.world import Host, World


class Person(Computer):
    @property
    def status(self):
        return self.session.status

    @property
    def match(self):
        return self.session.match

    @property
    def placing(self):
        return next(player for player in self.match.ended.result.players if player.id == self.identity.id)

    def ask(self, message):
        self.tell(lambda: self.session.request(message))

    def leave(self):
        self.tell(self.match.leave)

    def notices(self):
        return [notice.code for notice in self.session.notices]

    def play_as_bot(self, skill="medium", seed=1, game=None, **options):
        """By default it goes on with the person's match and room, which a bot would otherwise leave."""
        game = game or (self.match.begin.game if self.match and self.match.begin else "breakpoint")
        options.setdefault("room", self.status.room and self.status.room.code)
        self.hand_over(Autopilot(self.session, game, lambda game: make_bot(game, skill, seed), **options))
        return self


class Town:
    def __init__(self, seed=1, catalog=CATALOG, **settings):
        self.world = World(seed)
        self.catalog = catalog
        self.host = Host(self.world, Settings(**{"seed": seed, "match_seconds": 10} | settings), catalog)
        self.run, self.until = self.world.run, self.world.run_until
        self._addresses = (f"198.51.100.{n}" for n in count(1))

    def arrive(self, name="someone", *, bot=False, identity=None, link="broadband", address=None, rating=None, **rest):
        identity = identity or make_identity(self.world, name, bot=bot)
        if rating:
            self.host.ratings[identity.id] = dict.fromkeys(self.catalog, rating)
        dialled = rest.pop("dialled", "server.test")
        hardware = Hardware(LINKS[link], address=address or next(self._addresses), **rest)
        person = Person(self.world, self.host, identity, hardware, dialled=dialled, catalog=self.catalog)
        self.until(lambda: person.session.phase != "connecting")
        return person

    def spectator(self, match_id, link="broadband"):
        person = Person(self.world, self.host, None, Hardware(LINKS[link]), catalog=self.catalog)
        person.tell(lambda: person.session.watch(match_id, person.local_ms))
        return person

    def offered(self, *people, game="breakpoint"):
        for person in people:
            person.ask(messages.Queue((game,)))
        self.until(lambda: all(person.status.offer for person in people))

    def begun(self, *people):
        self.until(lambda: all(person.match and person.match.phase == "live" for person in people))

    def duel(self, *people, game="breakpoint"):
        """Two people at the start of their countdown."""
        people = people or (self.arrive("ann"), self.arrive("bob"))
        self.offered(*people, game=game)
        for person in people:
            person.ask(messages.Accept())
        self.begun(*people)
        return people

    def room(self, size, game="breakpoint"):
        people = [self.arrive(f"p{index}") for index in range(size)]
        people[0].ask(messages.CreateRoom(game))
        self.until(lambda: people[0].status.room)
        for person in people[1:]:
            person.ask(messages.JoinRoom(people[0].status.room.code))
            self.until(lambda person=person: person.status.room)
        self.run(200)
        return people

    def at(self, person, match_ms):
        """Run until this match time."""
        self.run(self.host.node.matches[person.match.id].origin_ms + match_ms - self.world.now_ms)

    def played(self, *people):
        """The result of a match of Breakpoint in which all make the same one move. With none, it would be unrated."""
        self.at(people[0], 200)
        for person in people:
            person.tell(lambda person=person: person.match.play(self.catalog["breakpoint"].action_type(0, 0, 0), 190))
        return self.ended(*people)

    def ended(self, *people):
        self.until(lambda: all(person.match.ended and not person.status.seat for person in people))
        return people[0].match.ended.result

    def leftovers(self):
        lobby, node = self.host.lobby, self.host.node
        held = {
            "lines": self.host.router.connections,
            "guests": lobby.guests,
            "tickets": lobby.feature(QueueFeature).duels.queue.tickets,
            "rooms": lobby.feature(RoomFeature).rooms.by_code,
            "members": lobby.feature(RoomFeature).rooms.by_guest,
            "placements": lobby.placements.by_match,
            "seats": lobby.placements.by_player,
            "listings": lobby.placements.live().matches,
            "matches": node.matches,
        }
        return {name for name, things in held.items() if things}
