"""The models with no front end: a navigator on a simulated town's time and server."""

from contextlib import contextmanager
from types import SimpleNamespace

from msgspec import json

from deadheat_client.address import Address
from deadheat_client.net.link import LINKS
from deadheat_client.presentation.profile import PlayerProfile, Saved
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.navigator import Navigator
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Control
from deadheat_client.progress.history import History
from deadheat_protocol.features.daily import Board
from deadheat_protocol.features.tournaments import Tournaments
from deadheat_protocol.wire.api import Rooms, ServerInfo
from deadheat_server.features.rooms.feature import RoomFeature
from deadheat_server.features.tournaments.feature import TournamentFeature
from sim.computer import Hardware, make_identity
from tests.rigs.progress import MemoryStorage
from tests.rigs.town import Person
from tests.rigs.trees import names_of_control, rows_in, words_in

ADDRESS = Address("server.test")
FRAME_MS = 50


class MemoryProfile(PlayerProfile):
    player_id = saved = None

    def __init__(self, identity):
        self.player_id, self.saved, self.notices, self.replays = identity.id, Saved(), [], {}
        self.update(name=identity.name)

    def change(self, edit):
        self.saved = edit(self.saved)

    def save_replay(self, match_id, data):
        self.replays.setdefault(match_id, data)

    def load_replay(self, match_id):
        return self.replays.get(match_id)


class Listener:
    """A speaker that notes what it is asked to play."""

    available, muted, rhythm = True, False, None

    def __init__(self):
        self.heard = []
        self.play = self.heard.append

    def toggle_mute(self):
        self.muted = not self.muted

    def mute_this_window(self):
        self.muted = True

    def follow_profile(self):
        self.muted = False

    def drum(self, rhythm):
        self.rhythm = rhythm


class Connected(Person):
    @contextmanager
    def using(self):
        yield self.session
        self.tell()


class _Online:
    def __init__(self, person):
        self.session, self.close = person.using, lambda: person.tell(person.session.close)


class TownPlatform:
    """`answers` gives the body of a route by its path: a value, or a function of the target. Any other is a 404."""

    desktop, match_limit_ms, full_screen = None, 0, None
    has_camera = False

    def __init__(self, town, name, link):
        self._town, self._identity = town, make_identity(town.world, name)
        self._hardware = Hardware(LINKS[link], address=f"203.0.113.{town.world.random.randrange(1, 255)}")
        self.profile, self.sound = MemoryProfile(self._identity), Listener()
        self.history = History(MemoryStorage(), self.profile.notices)
        self.answers, self.clipboard, self.person = {}, None, None
        self.web = SimpleNamespace(server=ADDRESS, leave=lambda _: None, renew_cookie=lambda: None)

    def now_ms(self):
        return self._town.world.now_ms

    def connect(self, address, name):
        town, identity = self._town, name and self.profile.identity_on(address, self._identity.key, name)
        self.person = Connected(town.world, town.host, identity, self._hardware, catalog=town.catalog)
        return _Online(self.person)

    def fetch(self, address, route, task):
        body = self.answers.get(route.target.partition("?")[0])
        body = body(route.target) if callable(body) else body
        data = body if isinstance(body, bytes) else json.encode(body)
        task.run(lambda: route.read(address, 404 if body is None else 200, data))

    def work(self, call, task):
        task.run(call)

    def key_label(self, scancode):
        return f"key {scancode}"

    def copy(self, text):
        self.clipboard = text


def answer_from(town, platform):
    """Have the routes that tell of the present answer from the town's lobby."""

    def tournaments():
        runners = town.host.lobby.feature(TournamentFeature).runners
        return Tournaments(tuple(runner.view(int(town.world.now_ms)) for runner in runners.values()))

    def info(_):
        players = tuple(guest.player for guest in town.host.lobby.guests.values())
        return ServerInfo("id", "", 1, (), 1, players, (), public=False)

    platform.answers |= {
        "/api/server": info,
        "/api/rooms": lambda _: Rooms(town.host.lobby.feature(RoomFeature).rooms.listed(10, 0)),
        "/api/live": lambda _: town.host.lobby.placements.live(),
        "/api/tournaments": lambda _: tournaments(),
        "/api/daily": lambda _: Board("breakpoint", "2000-01-01", 0, ()),
    }


class Player(Navigator):
    """Its models are updated as the town's time runs."""

    def __init__(self, town, name="someone", link="broadband"):
        super().__init__(TownPlatform(town, name, link))
        self.town, self.profile, self.sound = town, self.platform.profile, self.platform.sound
        self._frame()

    def open(self, model, *arguments, **options):
        self.push(opened := model(self, *arguments, **options))
        self.town.run(FRAME_MS)
        return opened

    def enter_lobby(self):
        lobby = self.open(LobbyModel, Visit(self.platform, ADDRESS, self.name))
        self.town.until(lambda: not lobby.waiting_for)
        return lobby

    @property
    def screen(self):
        self.redraw()
        self.lay_out(self.platform.now_ms())
        return self.screens[self.top]

    @property
    def words(self):
        return [*words_in(self.screen)]

    @property
    def rows(self):
        return rows_in(self.screen)

    def says(self, part):
        return part in " ".join(self.words)

    def control(self, name):
        """The enabled control with this key, label or subject, if the top screen has one."""
        enabled = (each for each in self.screen.walk() if isinstance(each, Control) and each.enabled)
        return next((each for each in enabled if name in names_of_control(each)), None)

    def tap(self, name, value=""):
        """Press a control on purpose, once it is there and takes presses."""
        self.town.until(lambda: (found := self.control(name)) and self.guard.allows(found.key, self.platform.now_ms()))
        assert self.press(self.control(name).key, self.platform.now_ms(), value)
        self.town.run(FRAME_MS)

    def do(self, action):
        """Run an action that need not be on screen."""
        assert action.run, f"{action.label} is disabled"
        with self.errors_as_toasts():
            action.run()
        self.town.run(FRAME_MS)

    def wait_for(self, kind):
        """The top model, once it is of this kind."""
        self.town.until(lambda: isinstance(self.top, kind))
        return self.top

    def _frame(self):
        self.update(self.platform.now_ms())
        if self.models:
            self.lay_out(self.platform.now_ms())
        self.town.world.after(FRAME_MS, self._frame)
