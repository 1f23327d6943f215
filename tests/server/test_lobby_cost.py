"""The lobby's work does not grow with those who merely sit in it."""

import sys

from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.formats import codec
from deadheat_protocol.wire import messages
from deadheat_server.features.queue.feature import QueueFeature
from deadheat_server.features.rooms.feature import RoomFeature
from sim.computer import make_identity
from tests.rigs.town import Town


class Sitter:
    """A connection that logs in, asks for one thing, and then costs the test nothing."""

    def __init__(self, town, number, request):
        self.host, self.identity, self.request = town.host, make_identity(town.world, "sitter"), request
        self.connection = town.host.connect(self, f"10.0.{number // 256}.{number % 256}")
        self.say(messages.Hello(1))

    def say(self, message):
        self.host.deliver(self.connection, codec.pack(message))

    def write(self, data):
        match messages.decode(data, messages.FROM_SERVER):
            case messages.Nonce(nonce):
                self.say(self.identity.login(nonce, "server.test", CATALOG))
            case messages.Welcome():
                self.say(self.request)


def lines_run_in_the_lobby(sitters):
    """In two quiet seconds, with a third of them in rooms, a third queued at a full server, and a third idle."""
    town = Town(max_matches=1, match_seconds=60)
    town.duel()
    requests = messages.CreateRoom("groove"), messages.Queue(("groove",)), messages.Cancel()
    for number in range(sitters):
        Sitter(town, number, requests[number % 3])
    town.run(5000)
    lobby, lines = town.host.lobby, 0
    assert (
        len(lobby.feature(RoomFeature).rooms.by_code)
        == len(lobby.feature(QueueFeature).duels.queue.tickets)
        == sitters // 3
    )

    def count(frame, event, _):
        nonlocal lines
        if "lobby" not in frame.f_globals["__name__"].split("."):
            return None
        lines += event == "line"
        return count

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        town.run(2000)
    finally:
        sys.settrace(tracer)
    return lines


def test_twenty_times_the_guests_rooms_and_tickets_take_no_more_work():
    assert 0 < lines_run_in_the_lobby(600) <= 1.05 * lines_run_in_the_lobby(30)
