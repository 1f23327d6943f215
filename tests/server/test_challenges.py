"""Challenges and phrases, and whom a player will hear from."""

import pytest

from deadheat_protocol.features.social import (
    MOST_BLOCKED,
    AnswerChallenge,
    Block,
    Privacy,
    Said,
    Say,
    SendChallenge,
    SetPrivacy,
)
from deadheat_protocol.timing import CHALLENGE_MS
from deadheat_protocol.wire import messages
from deadheat_server.features.social.challenges import DECLINED_MS, MOST_RECEIVED
from tests.rigs.town import Town


def ask(town, person, *requests):
    """The codes of the notices that these bring."""
    person.session.notices.clear()
    for request in requests:
        person.ask(request)
    town.run(200)
    return person.notices()


def challenge(town, sender, receiver, game="breakpoint"):
    return ask(town, sender, SendChallenge(receiver.identity.id, game))


def answer(town, receiver, sender, *, accept):
    return ask(town, receiver, AnswerChallenge(sender.identity.id, accept))


def heard(person):
    return [(said.player.name, said.phrase) for said in person.session.news.take(Said)]


def pair(**settings):
    town = Town(**settings)
    return town, town.arrive("ann", rating=1600), town.arrive("bob")


def test_accepted_challenge_is_a_rated_duel_with_rematches_and_takes_both_out_of_the_queue():
    town, ann, bob = pair(match_seconds=1)
    ask(town, ann, messages.Queue(("groove",)))
    challenge(town, ann, bob)
    (sent,), (received,) = ann.status.challenges, bob.status.challenges
    assert (sent.yours, sent.opponent.name, ann.status.queued) == (True, "bob", ("groove",))
    assert (received.yours, received.opponent.name, received.rating, received.unrated) == (False, "ann", 1600, None)
    answer(town, bob, ann, accept=True)
    town.begun(ann, bob)
    assert (ann.status.queued, ann.status.challenges, bob.status.challenges) == ((), (), ())
    assert town.played(ann, bob).rated
    assert ann.status.series.opponent.name == "bob"


def test_two_who_challenge_each_other_play():
    town, ann, bob = pair()
    challenge(town, ann, bob, "groove")
    challenge(town, bob, ann, "groove")
    town.begun(ann, bob)
    assert ann.match.begin.game == "groove"


def test_challenges_share_the_queues_limits_on_rating():
    town, ann, bob = pair(match_seconds=1, max_pair_matches=1)
    town.played(*town.duel(ann, bob))
    challenge(town, ann, bob)
    assert "all the rated matches" in bob.status.challenges[0].unrated
    answer(town, bob, ann, accept=True)
    town.begun(ann, bob)
    assert not town.played(ann, bob).rated


@pytest.mark.parametrize("how", ["declines", "ignores"])
def test_one_who_is_turned_down_is_told_and_cannot_ask_again_at_once(how):
    town, ann, bob = pair()
    challenge(town, ann, bob)
    answer(town, bob, ann, accept=False) if how == "declines" else town.run(CHALLENGE_MS)
    assert (ann.notices(), ann.status, bob.status) == (["challenge_declined"], messages.Status(), messages.Status())
    assert challenge(town, ann, bob) == ["too_many_challenges"]
    town.run(DECLINED_MS)
    assert challenge(town, ann, bob) == []


@pytest.mark.parametrize("how", ["withdraws", "disconnects", "makes a room", "plays another"])
def test_challenge_lapses_when_its_sender_moves_on(how):
    town, ann, bob = pair()
    challenge(town, ann, bob)
    {
        "withdraws": lambda: answer(town, ann, bob, accept=False),
        "disconnects": ann.kill,
        "makes a room": lambda: ann.ask(messages.CreateRoom("groove")),
        "plays another": lambda: town.duel(ann, town.arrive()),
    }[how]()
    town.run(200)
    assert bob.status.challenges == ()
    assert answer(town, bob, ann, accept=True) == ["no_challenge"]


def test_nobody_can_accept_a_challenge_that_was_sent_to_another():
    town, ann, bob = pair()
    challenge(town, ann, bob)
    assert answer(town, town.arrive(), ann, accept=True) == answer(town, ann, bob, accept=True) == ["no_challenge"]


def test_challenge_to_oneself_the_busy_or_an_old_client_is_refused():
    town, ann, old = pair()
    town.host.lobby.guests[old.identity.id].revision = 0
    (member,), (playing, _) = town.room(1), town.duel()
    assert [challenge(town, ann, other) for other in (ann, old, member, playing)] == [["not_available"]] * 4
    assert challenge(town, ann, town.arrive(), "chess") == ["unknown_game"]
    assert [challenge(town, ann, town.arrive()) for _ in range(2)] == [[], ["too_many_challenges"]]


def test_a_crowd_cannot_bury_one_player_in_challenges():
    town, ann, _ = pair()
    for _ in range(MOST_RECEIVED + 3):
        challenge(town, town.arrive(), ann)
    assert len(ann.status.challenges) == MOST_RECEIVED


def test_full_server_keeps_the_challenge_open():
    town, ann, bob = pair(max_matches=1)
    town.duel()
    challenge(town, ann, bob)
    assert (answer(town, bob, ann, accept=True), len(bob.status.challenges)) == (["full"], 1)


@pytest.mark.parametrize("how", ["blocks", "refuses all"])
def test_refusal_drops_the_challenge_looks_like_absence_and_outlasts_a_restart(how):
    town, ann, bob = pair()
    challenge(town, ann, bob)
    ask(town, bob, Block(ann.identity.id) if how == "blocks" else SetPrivacy(challenges=False))
    assert bob.status.challenges == ann.status.challenges == ()
    town.host.restart()
    town.run(3000)
    challenge(town, ann, bob)
    ann.ask(SendChallenge("nobody", "breakpoint"))
    town.run(200)
    refused, absent = ann.session.notices
    assert refused == absent
    assert (challenge(town, town.arrive(), bob) == []) == (how == "blocks")
    ask(town, bob, Block(ann.identity.id, blocked=False), SetPrivacy(challenges=True))
    assert (bob.session.news.latest(Privacy), town.host.store.streams) == (Privacy(), {})
    assert challenge(town, ann, bob) == []


def test_list_of_blocked_players_is_bounded():
    town, ann, _ = pair()
    refusals = [code for number in range(MOST_BLOCKED + 1) for code in ask(town, ann, Block(f"p{number}"))]
    assert (refusals, len(ann.session.news.latest(Privacy).blocked)) == (["too_many_blocked"], MOST_BLOCKED)


def test_phrase_reaches_the_room_except_those_who_muted_phrases_or_blocked_the_speaker():
    town = Town()
    ann, bob, muted, blocker = town.room(4)
    outsider = town.arrive()
    ask(town, muted, SetPrivacy(phrases=False))
    ask(town, blocker, Block(ann.identity.id))
    ask(town, ann, Say("good_luck"))
    assert [*map(heard, (ann, bob, muted, blocker, outsider))] == [[("p0", "good_luck")]] * 2 + [[]] * 3


def test_phrases_are_a_fixed_set_at_a_limited_rate():
    town = Town()
    ann, bob = town.room(2)
    assert ask(town, ann, Say("you stink"), *[Say("so_close")] * 4) == ["unknown_phrase", "too_many_phrases"]
    assert len(heard(bob)) == 3
    town.run(5000)
    assert ask(town, ann, Say("one_more")) == []


def test_phrase_is_heard_after_a_match_but_never_during_one():
    town, ann, bob = pair(match_seconds=1)
    assert ask(town, ann, Say("good_luck")) == ["nobody_hears"]
    town.duel(ann, bob)
    assert ask(town, ann, Say("good_luck")) == ["busy"]
    town.ended(ann, bob)
    ask(town, ann, Say("good_game"))
    assert heard(bob) == [("ann", "good_game")]
    town.duel(bob, town.arrive())
    assert (ask(town, ann, Say("one_more")), heard(bob)) == (["nobody_hears"], [])


def test_watcher_is_not_heard_by_those_who_play():
    town = Town()
    ann, bob, watcher, other = town.room(4)
    for person in (ann, bob):
        person.ask(messages.Ready(True))
    town.begun(ann, bob)
    ask(town, watcher, Say("so_close"))
    assert (heard(ann), heard(other)) == ([], [("p2", "so_close")])
