"""Friendships, presence, the lobby's list and the inbox, on a simulated server."""

import pytest

from deadheat_protocol.features.friends import (
    AddFriend,
    Around,
    AskFriendNames,
    Circle,
    FollowPeople,
    FriendNames,
    InviteFriend,
    RemoveFriend,
)
from deadheat_protocol.features.social import MOST_LETTERS, Block, DismissLetter, Inbox, MarkRead, Privacy, SetPrivacy
from deadheat_protocol.language import sentence
from deadheat_protocol.text.letters import letter_words
from deadheat_protocol.timing import AWAY_MS
from deadheat_protocol.wire import messages
from deadheat_server.features.friends.presence import MOST_REFRESHED
from deadheat_server.features.social.inbox import LETTERS_AN_HOUR, MOST_FROM_ONE, Inboxes, letter, with_letter
from deadheat_server.records import EVERY_NAME, Moderation
from tests.rigs.friends import befriend
from tests.rigs.town import Town

PUBLIC = {"public_url": "https://server.test"}


@pytest.fixture
def town():
    return Town(match_seconds=2)


def heard(person, kind):
    return person.session.news.latest(kind)


def ask(town, person, *requests):
    for request in requests:
        person.ask(request)
    town.run(500)


def around(town, person):
    person.ask(FollowPeople())
    town.run(1500)
    return heard(person, Around)


def names(players):
    return [player.name for player in players]


def go_away(town, person):
    person.tell(person.session.close)
    town.run(AWAY_MS + 1000)
    assert person.identity.id not in town.host.lobby.guests


def come_back(town, person):
    person = town.arrive(identity=person.identity)
    town.run(500)
    return person


def test_two_who_are_never_online_together_become_friends_only_when_both_agree(town):
    bob = town.arrive("bob")
    go_away(town, bob)
    ann = town.arrive("ann")
    ask(town, ann, AddFriend(bob.identity.id), AddFriend(bob.identity.id))
    assert heard(ann, Circle) == Circle(asked=(bob.identity.id,))
    go_away(town, ann)
    bob = come_back(town, bob)
    (request,) = heard(bob, Inbox).items
    assert (request.sender.name, heard(bob, Circle)) == ("ann", Circle())
    ask(town, bob, AddFriend(ann.identity.id))
    assert (heard(bob, Circle), heard(bob, Inbox)) == (Circle((ann.identity.id,)), Inbox())
    ask(town, bob, AskFriendNames())
    assert names(heard(bob, FriendNames).players) == ["ann"]
    ann = come_back(town, ann)
    assert heard(ann, Circle) == Circle((bob.identity.id,))
    assert "is now your friend" in letter_words(heard(ann, Inbox).items[0])
    ask(town, ann, RemoveFriend(bob.identity.id))
    assert heard(ann, Circle) == heard(bob, Circle) == Circle()


def test_two_who_ask_at_once_are_friends_with_no_request_left(town):
    ann, bob = town.arrive("ann"), town.arrive("bob")
    ann.ask(AddFriend(bob.identity.id))
    ask(town, bob, AddFriend(ann.identity.id))
    for one, other in ((ann, bob), (bob, ann)):
        assert heard(one, Circle) == Circle((other.identity.id,))
        assert not any(item.link for item in heard(one, Inbox).items)


def test_a_withdrawn_request_cannot_be_accepted_and_shows_nobody_as_online(town):
    ann, bob = town.arrive("ann"), town.arrive("bob")
    ask(town, ann, AddFriend(bob.identity.id))
    assert around(town, ann).friends == ()
    ask(town, ann, RemoveFriend(bob.identity.id))
    assert heard(bob, Inbox) == Inbox()
    ask(town, bob, AddFriend(ann.identity.id))
    assert heard(bob, Circle).friends == heard(ann, Circle).friends == ()


def test_a_request_to_nobody_stores_nothing_and_requests_are_limited(town):
    ann = town.arrive("ann")
    for number in range(LETTERS_AN_HOUR + 1):
        ask(town, ann, AddFriend(f"nobody{number}"))
    assert ann.notices()[-2:] == ["no_such_player", "too_many_letters"]
    assert not any(town.host.store.documents.values())


def test_a_friend_can_be_watched_in_a_listed_match_and_is_gone_when_they_leave(town):
    ann, bob, cat = (town.arrive(name) for name in ("ann", "bob", "cat"))
    befriend(town, ann, bob)
    assert [(each.player.name, each.free) for each in around(town, ann).friends] == [("bob", True)]
    town.duel(bob, cat)
    town.until(lambda: heard(ann, Around).friends[0].match == bob.match.id)
    town.ended(bob, cat)
    bob.tell(bob.session.close)
    town.until(lambda: not heard(ann, Around).friends)


def test_a_friend_sees_into_a_locked_room_only_when_invited(town):
    ann, bob = town.arrive("ann"), town.arrive("bob")
    befriend(town, ann, bob)
    ask(town, bob, messages.CreateRoom("groove"), messages.SetRoom("groove", locked=False))
    assert around(town, ann).friends[0].room == bob.status.room.code
    ask(town, bob, messages.SetRoom("groove", locked=True), messages.AddBot("easy"), messages.Ready(True))
    town.begun(bob)
    (seen,) = around(town, ann).friends
    assert (seen.free, seen.room, seen.match) == (False, None, None)
    ask(town, bob, InviteFriend(ann.identity.id))
    assert (heard(ann, Around).friends[0].room, ann.notices()) == (bob.status.room.code, ["invited"])
    town.ended(bob)
    ask(town, bob, messages.NewCode())
    assert around(town, ann).friends[0].room is None


def test_someone_blocked_sees_you_as_away_and_is_never_heard(town):
    ann, bob, cat = (town.arrive(name) for name in ("ann", "bob", "cat"))
    befriend(town, ann, bob)
    ask(town, ann, Block(bob.identity.id), Block(cat.identity.id))
    assert (around(town, bob).friends, names(heard(bob, Around).others)) == ((), ["cat"])
    assert heard(bob, Circle).friends == (ann.identity.id,)
    assert names(around(town, cat).others) == ["bob"]
    ask(town, bob, messages.CreateRoom("groove"), InviteFriend(ann.identity.id))
    assert (bob.notices(), ann.notices()) == (["not_available"], [])
    go_away(town, ann)
    ask(town, cat, AddFriend(ann.identity.id))
    assert (heard(cat, Circle).asked, cat.notices()) == ((ann.identity.id,), [])
    assert cat.identity.id.encode() not in town.host.store.documents[ann.identity.id].get("inbox", b"")


def test_a_blocked_player_who_is_offline_is_named(town):
    bob = town.arrive("bob")
    go_away(town, bob)
    ann = town.arrive("ann")
    ask(town, ann, Block(bob.identity.id))
    assert names(heard(ann, Privacy).blocked) == ["bob"]


def test_a_blocked_player_is_paired_with_you_only_when_nobody_else_waits_and_their_rematch_is_unheard(town):
    ann, bob, cat = (town.arrive(name) for name in ("ann", "bob", "cat"))
    ask(town, ann, Block(bob.identity.id))
    ask(town, cat, messages.Queue(("groove",)))
    for person in (ann, bob):
        person.ask(messages.Queue(("breakpoint",)))
    town.run(40_000)
    assert ann.status.offer is None
    cat.ask(messages.Cancel())
    town.duel(ann, bob)
    town.played(ann, bob)
    ask(town, bob, messages.Rematch())
    assert (bob.status.series.you_ask, ann.status.series.they_ask) == (True, False)


def test_a_public_server_lists_new_players_and_asks_those_who_had_an_account():
    town = Town(**PUBLIC)
    new, old = town.arrive("new"), town.arrive("old", rating=1600)
    assert (around(town, new).others, heard(new, Around).listed) == ((), True)
    assert (names(around(town, old).others), heard(old, Around).listed) == (["new"], None)
    ask(town, old, SetPrivacy(listed=True))
    assert names(around(town, new).others) == ["old"]
    for hiding in (SetPrivacy(listed=False), SetPrivacy(listed=True, challenges=False)):
        ask(town, old, hiding)
        assert around(town, new).others == ()


def test_a_deleted_player_leaves_inboxes_and_lists_of_friends(town):
    ann, bob = town.arrive("ann"), town.arrive("bob")
    befriend(town, ann, bob)
    town.host.lobby.moderate(Moderation(names={bob.identity.id: frozenset([EVERY_NAME])}), int(town.world.now_ms))
    town.until(lambda: heard(ann, Inbox) == Inbox())
    assert heard(come_back(town, ann), Circle) == Circle()


def test_a_round_brings_a_bounded_number_of_followers_up_to_date(town):
    people = [town.arrive() for _ in range(12 * MOST_REFRESHED)]
    for person in people:
        person.ask(FollowPeople())
    town.run(2000)
    late = town.arrive("late")

    def told():
        return sum(late.identity.id == heard(person, Around).others[0].id for person in people)

    town.run(500)
    assert 0 < told() <= 7 * MOST_REFRESHED
    town.until(lambda: told() == len(people))


def test_letters_are_read_and_dismissed_for_good(town):
    ann = town.arrive("ann")
    for number in (1, 2, 3):
        notice = letter(f"notice/{number}", sentence("Notice {number}", number=number), number)
        town.host.lobby.feature(Inboxes).put(ann.identity.id, notice)
    ask(town, ann, MarkRead(2), DismissLetter("notice/1"))
    go_away(town, ann)
    items = heard(come_back(town, ann), Inbox).items
    assert [(letter_words(item), item.read) for item in items] == [("Notice 3", False), ("Notice 2", True)]


def test_an_inbox_is_bounded_and_players_cannot_push_a_notice_out():
    letters = (notice := letter("notice", "Refunded", 0),)
    for number in range(20):
        letters = with_letter(letter(f"run/{number}", "A run", number, sender="keen"), letters)
    assert len(letters) == 1 + MOST_FROM_ONE
    for number in range(2 * MOST_LETTERS):
        letters = with_letter(letter(f"friend/{number}", "A request", number, sender=f"p{number}"), letters)
    assert (len(letters), letters[0]) == (MOST_LETTERS, notice)
    assert with_letter(letters[-1], letters) == letters
