import pytest

from deadheat_protocol.wire import messages
from deadheat_server.features.queue import rated_policy
from deadheat_server.features.queue.feature import QueueFeature
from tests.rigs.town import Town

PUBLIC = {"public_url": "wss://server.test"}
BREAKPOINT = messages.Queue(("breakpoint",))


def rematch(town, *people):
    for person in people:
        person.ask(messages.Rematch())
    town.begun(*people)


def test_any_two_players_meet_within_15_seconds():
    town = Town()
    weak, strong = town.arrive(rating=100), town.arrive(rating=3900)
    weak.ask(BREAKPOINT)
    strong.ask(BREAKPOINT)
    town.run(5000)
    assert not weak.status.offer
    town.until(lambda: weak.status.offer and strong.status.offer, 10_000)


def test_nearest_ratings_are_paired():
    town = Town()
    people = [town.arrive(str(rating), rating=rating) for rating in (1000, 2000, 1060, 2050)]
    town.offered(*people)
    for person in people:
        person.ask(messages.Accept())
    town.begun(*people)
    pairs = {frozenset(player.name for player in person.match.begin.players) for person in people}
    assert pairs == {frozenset(["1000", "1060"]), frozenset(["2000", "2050"])}


def test_one_ticket_covers_several_games_and_everyone_sees_who_waits():
    town = Town()
    ann, bob = town.arrive(), town.arrive()
    ann.ask(messages.Queue(("breakpoint", "groove")))
    town.until(lambda: bob.session.crowd == messages.Crowd(2, {"breakpoint": 1, "groove": 1}), 2000)
    bob.ask(messages.Queue(("pendulum", "groove")))
    town.until(lambda: ann.status.offer)
    assert ann.status.offer.game == "groove"


def test_queueing_twice_makes_one_ticket_and_nobody_meets_themselves():
    town = Town()
    ann = town.arrive()
    ann.ask(BREAKPOINT)
    ann.ask(BREAKPOINT)
    twin = town.arrive(identity=ann.identity)
    twin.ask(BREAKPOINT)
    twin.ask(BREAKPOINT)
    town.run(20_000)
    assert (twin.status.queued, twin.status.offer) == (("breakpoint",), None)
    assert twin.session.crowd == messages.Crowd(1, {"breakpoint": 1})
    assert ann.session.phase == "closed"


def test_dead_connection_in_the_queue_starts_no_match_and_the_other_keeps_their_place():
    town = Town()
    dead, ann = town.arrive(), town.arrive()
    dead.ask(BREAKPOINT)
    town.run(100)
    dead.lose_link(10**7)
    town.offered(ann)
    ann.ask(messages.Accept())
    later = town.arrive(rating=3000)
    town.until(lambda: ann.status.queued, 10_500)
    assert not town.host.node.matches
    assert not town.host.records
    # Only someone who has already waited long accepts so distant a rating this soon.
    later.ask(BREAKPOINT)
    town.until(lambda: later.status.offer and ann.status.offer, 3000)


def test_declining_gives_the_other_their_place_back_at_once():
    town = Town()
    ann, bob = town.arrive(), town.arrive()
    town.offered(ann, bob)
    bob.ask(messages.Cancel())
    town.run(200)
    assert (ann.status.queued, ann.notices()) == (("breakpoint",), ["declined"])
    assert bob.status == messages.Status()


def test_opponent_is_not_named_until_both_have_claimed_their_seats():
    town = Town()
    ann, bob = town.arrive("ann"), town.arrive("zebedee")
    heard, received = [], ann.session.received
    ann.session.received = lambda line, data, now_ms: (heard.append(data), received(line, data, now_ms))
    town.offered(ann, bob)
    ann.ask(messages.Accept())
    bob.ask(messages.Accept())
    town.run(30)
    bob.lose_link(10**7)
    town.until(lambda: ann.match and ann.match.phase == "lost" and ann.status.queued)
    assert not any(b"zebedee" in data or bob.identity.id.encode() in data for data in heard)
    assert not town.host.records


@pytest.mark.parametrize("how", ["leaves", "cancels"])
def test_backing_out_before_the_players_are_named_is_no_loss_and_no_return_to_the_queue(how):
    town = Town()
    ann, bob = town.arrive(), town.arrive(link="far")
    town.offered(ann, bob)
    ann.ask(messages.Accept())
    bob.ask(messages.Accept())
    town.until(lambda: ann.match)
    town.run(300)
    if how == "leaves":
        ann.leave()
    else:
        bob.lose_link(10**7)
        ann.ask(messages.Cancel())
    town.run(25_000)
    assert not town.host.records
    assert ann.status == messages.Status()


def test_ticket_survives_a_dropped_lobby_connection():
    town = Town()
    ann = town.arrive()
    ann.ask(BREAKPOINT)
    town.run(200)
    ann.reset_connections()
    town.run(3000)
    assert [
        ticket.guest.player.id for ticket in town.host.lobby.feature(QueueFeature).duels.queue.tickets.values()
    ] == [ann.identity.id]


def test_player_in_a_match_cannot_get_a_second_seat():
    town = Town()
    ann, _ = town.duel()
    ann.ask(BREAKPOINT)
    ann.ask(messages.CreateRoom("groove"))
    town.run(200)
    assert ann.notices() == ["busy", "busy"]


def test_unknown_game_is_refused_by_name():
    town = Town()
    ann = town.arrive()
    ann.ask(messages.Queue(("chess",)))
    town.run(200)
    assert "chess" in ann.session.notices[0].text


def test_rematch_needs_both_and_keeps_the_score_of_the_series():
    town = Town()
    ann, bob = town.duel()
    bob.leave()
    town.ended(ann, bob)
    ann.ask(messages.Rematch())
    town.run(2000)
    assert (bob.status.series.they_ask, bob.status.series.you_ask, bob.status.seat) == (True, False, None)
    rematch(town, bob)
    assert town.played(ann, bob).rated
    series = bob.status.series
    assert (series.opponent.name, series.won, series.drawn, series.lost) == ("ann", 0, 1, 1)
    ann.ask(messages.Cancel())
    town.run(200)
    assert bob.status.series is None


def test_after_ten_rated_matches_in_an_hour_a_pair_is_unrated_and_told_first(monkeypatch):
    # The test of a restart has the real hour.
    monkeypatch.setattr(rated_policy, "HOUR_S", 120)
    town = Town(match_seconds=1)
    ann, bob = town.duel()
    for _ in range(10):
        assert town.played(ann, bob).rated
        warning = ann.status.series.unrated
        rematch(town, ann, bob)
    assert "all the rated matches" in warning
    assert not town.played(ann, bob).rated
    for game, rated in (("breakpoint", False), ("groove", True)):
        town.offered(ann, bob, game=game)
        assert (ann.status.offer.unrated is None) == rated
        ann.ask(messages.Cancel())
        bob.ask(messages.Cancel())
        town.run(500)
    town.run(1000 * rated_policy.HOUR_S)
    town.offered(ann, bob)
    assert ann.status.offer.unrated is None


def test_on_a_public_server_bots_meet_only_bots_and_are_unrated():
    town = Town(**PUBLIC)
    ann = town.arrive()
    ann.ask(BREAKPOINT)
    bot = town.arrive(bot=True).play_as_bot()
    town.run(20_000)
    assert not ann.status.offer
    town.arrive(bot=True).play_as_bot()
    town.until(lambda: bot.pilot.results)
    assert not bot.pilot.results[0].rated


@pytest.mark.parametrize(
    ("settings", "addresses", "rated"),
    [
        (PUBLIC, ("203.0.113.5", "203.0.113.5"), False),
        (PUBLIC, ("2001:db8::1", "2001:db8::2"), False),
        (PUBLIC, ("203.0.113.5", "203.0.113.6"), True),
        (PUBLIC | {"rate_same_address": True}, ("203.0.113.5", "203.0.113.5"), True),
        ({}, ("203.0.113.5", "203.0.113.5"), True),
    ],
)
def test_two_seats_at_one_address_are_unrated_on_a_public_server(settings, addresses, rated):
    town = Town(**settings)
    ann, _ = town.duel(*(town.arrive(address=address) for address in addresses))
    assert ann.match.begin.rated == rated


def test_public_server_limits_new_identities_from_one_address_but_lets_known_ones_in():
    town = Town(**PUBLIC, max_new_identities=2)
    first = town.arrive(address="203.0.113.5")
    for _ in range(3):
        assert town.arrive(identity=first.identity, address="203.0.113.5").session.phase == "online"
    assert town.arrive(address="203.0.113.5").session.phase == "online"
    assert "Too many new players" in town.arrive(address="203.0.113.5").session.failure
    assert town.arrive(identity=first.identity, address="203.0.113.5").session.phase == "online"
    assert town.arrive(address="203.0.113.6").session.phase == "online"


def test_full_server_says_so_and_starts_the_match_when_there_is_room():
    town = Town(max_matches=1)
    town.duel()
    waiting = [town.arrive(), town.arrive()]
    for person in waiting:
        person.ask(BREAKPOINT)
    town.run(2000)
    assert (waiting[0].notices(), waiting[0].status.offer) == (["full"], None)
    town.until(lambda: waiting[0].status.offer, 15_000)


def test_seed_repeats_the_match_seeds_but_not_the_ids_or_tokens():
    matches = []
    for world_seed in (1, 2):
        town = Town(seed=7)
        town.world.random.seed(world_seed)
        ann, _ = town.duel()
        matches.append((ann.match.begin.setup.seed, ann.match.id, ann.status.seat.token))
    assert [one == other for one, other in zip(*matches, strict=True)] == [True, False, False]


def test_only_matches_that_can_start_are_offered():
    town = Town(max_matches=1, match_seconds=1)
    people = [town.arrive() for _ in range(6)]
    for person in people:
        person.ask(BREAKPOINT)
        town.run(10)
    waiting = people
    while waiting:
        town.until(lambda: any(person.status.offer for person in people))
        town.run(1000)
        offered = [person for person in people if person.status.offer]
        assert offered == waiting[:2]
        for person in offered:
            person.ask(messages.Accept())
        town.begun(*offered)
        waiting = waiting[2:]


def test_room_does_not_take_the_last_match_from_those_who_were_offered_it():
    town = Town(max_matches=1)
    members, (ann, bob) = town.room(2), (town.arrive(), town.arrive())
    town.offered(ann, bob)
    for person in members:
        person.ask(messages.Ready(True))
    town.run(1000)
    for person in (ann, bob):
        person.ask(messages.Accept())
    town.until(lambda: ann.status.seat, 1000)
    town.begun(*members)


def test_pair_limit_outlasts_a_restart_and_still_ends_after_the_hour():
    town = Town(match_seconds=1, max_pair_matches=2)
    town.host.set_clock("2000-01-01T00:00:00Z")
    ann, bob = town.arrive(), town.arrive()
    for _ in range(2):
        assert town.played(*town.duel(ann, bob)).rated
    for clock, unrated in (("2000-01-01T00:59:00Z", True), ("2000-01-01T01:01:00Z", False)):
        town.host.set_clock(clock)
        town.host.restart()
        town.run(3000)
        town.offered(ann, bob)
        assert bool(ann.status.offer.unrated) == unrated
        for person in (ann, bob):
            person.ask(messages.Cancel())
        town.run(200)


def test_ratings_are_shown_once_both_are_seated():
    town = Town()
    ann, _ = town.duel(town.arrive("ann", rating=1512.4), town.arrive("bob", rating=1570))
    begin = ann.match.begin
    assert dict(zip([player.name for player in begin.players], begin.ratings, strict=True)) == {
        "ann": 1512,
        "bob": 1570,
    }


def test_game_that_no_node_has_is_not_offered(monkeypatch):
    town = Town()
    placements, (ann, bob) = town.host.lobby.placements, (town.arrive(), town.arrive())
    capacity = placements.capacity
    monkeypatch.setattr(placements, "capacity", lambda now_ms, game=None: capacity(now_ms) * (game != "breakpoint"))
    for person in (ann, bob):
        person.ask(BREAKPOINT)
    town.run(15_000)
    assert not ann.status.offer
    for person in (ann, bob):
        person.ask(messages.Queue(("breakpoint", "groove")))
    town.run(300)
    assert ann.status.offer.game == "groove"


def test_a_player_whose_node_is_slow_to_answer_is_never_shown_as_idle(monkeypatch):
    town, held = Town(), []
    people = ann, _ = town.arrive("ann"), town.arrive("bob")
    town.offered(*people)
    mailboxes = town.host.lobby.placements._mailboxes
    with monkeypatch.context() as slow:
        slow.setattr(mailboxes, "send", lambda *instruction: held.append(instruction))
        for person in (*people, ann):
            person.ask(messages.Accept())
            town.run(200)
        assert all(person.status.offer for person in people)
    for instruction in held:
        mailboxes.send(*instruction)
    town.begun(*people)
