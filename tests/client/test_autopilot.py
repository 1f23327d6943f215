"""A bot that is restarted with the key of an earlier run does as it is told now."""

import pytest

from deadheat_protocol.wire import messages
from tests.rigs.town import Town


def restarted(town, earlier, room=None):
    earlier.kill()
    town.run(500)
    return town.arrive(identity=earlier.identity).play_as_bot(game="pendulum", room=room)


def bot_in_a_room(town):
    (owner,) = town.room(1, "groove")
    bot = town.arrive("bot", bot=True).play_as_bot(room=owner.status.room.code)
    town.until(lambda: bot.status.room)
    town.run(500)
    return owner, bot


@pytest.mark.parametrize("in_a_match", [False, True])
def test_it_leaves_its_old_room_for_the_queue(in_a_match):
    town = Town()
    owner, bot = bot_in_a_room(town)
    if in_a_match:
        owner.ask(messages.Ready(ready=True))
        town.begun(owner, bot)
    bot = restarted(town, bot)
    town.arrive("other", bot=True).play_as_bot(game="pendulum")
    town.until(lambda: bot.pilot.done)
    assert ([result.game for result in bot.pilot.results], bot.status.room) == (["pendulum"], None)


@pytest.mark.parametrize("told", ["the same", "another", "new"])
def test_it_goes_to_the_room_that_it_is_told(told):
    town = Town()
    owner, bot = bot_in_a_room(town)
    codes = {"the same": owner.status.room.code, "another": town.room(1)[0].status.room.code}
    bot = restarted(town, bot, room=codes.get(told, "new"))
    town.run(1000)
    assert bot.pilot.room_code == bot.status.room.code
    assert bot.pilot.room_code == codes[told] if told in codes else bot.pilot.room_code not in codes.values()


def test_it_does_not_finish_a_duel_of_another_game():
    town = Town()
    first, second = (town.arrive(name, bot=True).play_as_bot(game="groove") for name in "ab")
    town.begun(first, second)
    bot = restarted(town, first)
    town.until(lambda: bot.status.queued)
    assert (bot.status.queued, bot.pilot.results, second.pilot.results[0].end) == (("pendulum",), [], "forfeit")
