"""Adding and removing devices, on a simulated server."""

import pytest
from msgspec.structs import replace

from deadheat_protocol.features.accounts import (
    MOST_DEVICES,
    AccountView,
    GoBack,
    KeyRetired,
    MakeCode,
    NewAccountCode,
    RemoveDevice,
    ShowAccount,
    Switched,
    UseCode,
    clean_account_code,
    code_from,
)
from deadheat_protocol.features.daily import AskDaily, Daily, StartTry
from deadheat_protocol.features.fair_play import Held
from deadheat_protocol.features.friends import AddFriend
from deadheat_protocol.names import TextError
from deadheat_protocol.wire import messages
from deadheat_server.features.accounts import feature
from deadheat_server.features.accounts.feature import GUESSES_AN_ADDRESS
from deadheat_server.records import Moderation
from tests.rigs.town import Town


@pytest.fixture
def town():
    return Town()


def ask(town, person, message, answer):
    """The answer to a request, or the code of its refusal."""
    person.session.news.forget(answer)
    person.session.notices.clear()
    person.ask(message)
    town.until(lambda: person.session.news.latest(answer) or person.notices())
    return person.session.news.latest(answer) or person.notices()[0]


def code_of(town, person, kind="link"):
    return ask(town, person, MakeCode(kind), NewAccountCode).code


def again(town, person, **changes):
    return town.arrive(identity=replace(person.identity, **{"keep_name": True} | changes))


def add_device(town, owner, kind="link", **arrival):
    device = town.arrive("laptop", **arrival)
    assert ask(town, device, UseCode(code_of(town, owner, kind)), Switched) == Switched(owner.session.you.id)
    return again(town, device)


@pytest.mark.parametrize("size", [5, 16])
def test_code_is_read_in_any_case_and_spacing_or_from_its_link(size):
    code = code_from(bytes(range(size)))
    misread = code.replace("0", "O").replace("1", "l")
    for typed in (
        code.lower(),
        code.replace("-", " "),
        code.replace("-", ""),
        f" https://a.test/x/link#{code}",
        misread,
    ):
        assert clean_account_code(typed) == code
    with pytest.raises(TextError):
        clean_account_code(code[:-1])


@pytest.mark.parametrize("kind", ["link", "recovery"])
def test_added_device_is_the_same_player_with_their_name_and_rating_and_takes_over(town, kind):
    phone = town.arrive("Ada", rating=1700)
    laptop = add_device(town, phone, kind)
    assert (laptop.session.you.id, laptop.session.you.name) == (phone.identity.id, "Ada")
    assert town.host.lobby.guests[phone.identity.id].rating("breakpoint") == 1700
    town.until(lambda: phone.session.failure)
    assert "another device" in phone.session.failure
    assert again(town, laptop, keep_name=False).session.you.name == "laptop"


@pytest.mark.parametrize("restart_after_ms", [None, 0, 20, 40, 60, 80, 100, 120, 160])
def test_code_works_once_when_two_devices_race_for_it_even_if_the_lobby_is_replaced(town, restart_after_ms):
    phone, racers = town.arrive("Ada"), [town.arrive("one"), town.arrive("two")]
    code = code_of(town, phone)
    for racer in racers:
        racer.ask(UseCode(code))
    if restart_after_ms is not None:
        town.run(restart_after_ms)
        town.host.restart()
    town.run(3000)
    for racer in racers:
        back = again(town, racer)
        ask(town, back, UseCode(code), Switched)
    assert sum(again(town, racer).session.you.id == phone.identity.id for racer in racers) == 1
    assert len(ask(town, again(town, phone), ShowAccount(), AccountView).devices) == 2


def test_wrong_replaced_own_and_expired_codes_are_told_apart(town):
    phone, laptop = town.arrive("Ada"), town.arrive("laptop")
    replaced, code = code_of(town, phone), code_of(town, phone)
    assert [ask(town, laptop, UseCode(typed), Switched) for typed in ("", "AAAA-AAAA", replaced)] == ["wrong_code"] * 3
    assert ask(town, phone, UseCode(code), Switched) == "own_code"
    town.host.set_clock("2000-01-01T23:00:00Z")
    assert ask(town, laptop, UseCode(code), Switched) == "expired_code"


def test_guesses_are_limited_for_an_address_and_for_the_server_but_strangers_cannot_block_recovery(monkeypatch):
    monkeypatch.setattr(feature, "GUESSES_IN_ALL", GUESSES_AN_ADDRESS + 2)
    town = Town()
    phone, guesser = town.arrive("Ada"), town.arrive("guesser")
    link, recovery = code_of(town, phone), code_of(town, phone, "recovery")
    for _ in range(GUESSES_AN_ADDRESS):
        assert ask(town, guesser, UseCode("AAAA-AAAA"), Switched) == "wrong_code"
    assert ask(town, guesser, UseCode(link), Switched) == "too_many_guesses"
    laptop = town.arrive("laptop")
    for _ in range(2):
        assert ask(town, town.arrive(), UseCode("AAAA-AAAA"), Switched) == "wrong_code"
    assert ask(town, laptop, UseCode(link), Switched) == "too_many_guesses"
    assert ask(town, laptop, UseCode(recovery), Switched) == Switched(phone.identity.id)


@pytest.mark.parametrize("removes_itself", [False, True])
def test_removed_first_key_stays_out_with_its_codes_and_can_begin_as_a_new_player(town, removes_itself):
    phone = town.arrive("Ada")
    kept_code = code_of(town, phone, "recovery")
    laptop = add_device(town, phone)
    remover = again(town, phone) if removes_itself else laptop
    assert [each.id for each in ask(town, remover, RemoveDevice(phone.identity.id), AccountView).devices] == [
        laptop.identity.id
    ]
    town.run(200)
    assert (remover.session.phase == "closed") == removes_itself
    town.host.restart()
    refused = again(town, phone)
    assert (refused.session.failure_code, refused.session.news.latest(KeyRetired)) == ("key_retired", KeyRetired())
    fresh = again(town, phone, afresh=True)
    assert phone.identity.id != fresh.session.you.id == again(town, phone).session.you.id
    assert ask(town, again(town, phone), UseCode(kept_code), Switched) == "wrong_code"
    assert ask(town, again(town, laptop), RemoveDevice(laptop.identity.id), AccountView) == "last_device"


def test_device_goes_back_to_its_player_with_results_and_to_nobody_else(town):
    phone = town.arrive("Ada")
    laptop = add_device(town, phone, rating=1600)
    assert ask(town, laptop, ShowAccount(), AccountView).earlier == (laptop.identity.id,)
    assert ask(town, laptop, GoBack(town.arrive().identity.id), Switched) == "no_such_device"
    ask(town, laptop, GoBack(laptop.identity.id), Switched)
    assert again(town, laptop).session.you.id == laptop.identity.id


@pytest.mark.parametrize("tie", ["friend", "appointment", None])
def test_player_without_results_is_kept_only_for_a_friend_or_an_appointment(town, tie):
    phone, laptop = town.arrive("Ada"), town.arrive("laptop")
    if tie == "friend":
        phone.ask(AddFriend(laptop.identity.id))
        laptop.ask(AddFriend(phone.identity.id))
        town.run(1000)
    elif tie:
        town.host.lobby.moderate(Moderation(moderators=frozenset([laptop.identity.id])), 0)
    ask(town, laptop, UseCode(code_of(town, phone)), Switched)
    earlier = ask(town, again(town, laptop), ShowAccount(), AccountView).earlier
    abandoned = (*town.host.lobby.feature(feature.Accounts).abandoned,)
    assert (earlier, abandoned) == (((laptop.identity.id,), ()) if tie else ((), (laptop.identity.id,)))


def test_full_list_refuses_a_link_but_not_a_recovery(town):
    owner = town.arrive("Ada")
    for _ in range(MOST_DEVICES - 1):
        town.run(4000)
        owner = add_device(town, owner)
    assert ask(town, town.arrive(), UseCode(code_of(town, owner)), Switched) == "too_many_devices"
    assert len(ask(town, add_device(town, owner, "recovery"), ShowAccount(), AccountView).devices) == MOST_DEVICES


def test_two_devices_cannot_meet_or_escape_a_hold_or_a_ban(town):
    phone = town.arrive("Ada")
    laptop = add_device(town, phone)
    laptop.ask(messages.Queue(("breakpoint",)))
    phone = again(town, phone)
    phone.ask(messages.Queue(("breakpoint",)))
    town.run(5000)
    assert (laptop.session.phase, phone.status.queued, phone.status.offer) == ("closed", ("breakpoint",), None)
    town.host.carry_out(town.host.lobby.moderate(Moderation(held=frozenset([phone.identity.id])), 0))
    laptop = again(town, laptop)
    town.until(lambda: laptop.session.news.latest(Held))
    assert laptop.session.news.latest(Held).held
    town.host.carry_out(town.host.lobby.moderate(Moderation(players=frozenset([phone.identity.id])), 0))
    assert again(town, laptop, afresh=True).session.failure_code == "banned"


def test_two_devices_share_the_three_daily_tries(town):
    phone = town.arrive("Ada")
    laptop = add_device(town, phone)
    for device in (laptop, phone, laptop):
        person = again(town, device)
        person.ask(StartTry("breakpoint"))
        town.begun(person)
        town.at(person, 100)
        person.leave()
        town.ended(person)
    phone = again(town, phone)
    assert ask(town, phone, AskDaily(), Daily).games[0].tries_left == 0
    assert isinstance(ask(town, phone, StartTry("breakpoint"), Switched), str)
    assert phone.match is None


def test_while_the_store_is_away_a_key_that_the_lobby_cannot_place_waits(town):
    phone = town.arrive("Ada")
    laptop = add_device(town, phone)
    phone = again(town, phone)
    town.host.store.away = True
    town.world.after(4000, lambda: setattr(town.host.store, "away", False))
    assert again(town, phone).session.you.id == phone.identity.id
    assert town.host.store.away
    assert again(town, laptop).session.you.id == phone.identity.id
    assert not town.host.store.away
