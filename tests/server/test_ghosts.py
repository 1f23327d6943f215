"""Races against ghosts, on the simulated server."""

from itertools import count

import pytest
from msgspec.structs import replace

from deadheat_client.bots.ghost import GhostPilot
from deadheat_protocol import CATALOG
from deadheat_protocol.bots import make_bot
from deadheat_protocol.features.ghosts import (
    AllowGhosts,
    FindGhost,
    GhostOffer,
    GhostStatus,
    RaceGhost,
    Racing,
    SeeGhost,
    SendRun,
    ShareGhost,
)
from deadheat_protocol.features.social import Block, Inbox
from deadheat_protocol.match.replay import attempts_in, differences, read_replay, recompute
from deadheat_protocol.wire import messages
from deadheat_server.records import EVERY_NAME, Moderation
from tests.rigs.ghosts import stored_duel
from tests.rigs.records import player
from tests.rigs.town import Town

_numbers = count(1)
ADA, BEN, CAT = player("Ada"), player("Ben"), player("Cat")


def offer_for(town, person, question, *arguments):
    person.ask(question(number := next(_numbers), *arguments))
    town.until(lambda: (offer := person.session.news.latest(GhostOffer)) and offer.number == number)
    return person.session.news.latest(GhostOffer)


def picked(town, person, game="pendulum"):
    race = offer_for(town, person, FindGhost, (game,)).race
    return race and race.ghost.player.name


def race(town, person, match_id, seat):
    """The record of a race that a bot plays for the person."""
    pilot = GhostPilot(person.session, None, lambda game: make_bot(game, "hard", 5), 1, RaceGhost(match_id, seat))
    person.hand_over(pilot)
    town.until(lambda: pilot.done and not person.status.seat)
    return town.host.records[-1]


def letters(person):
    return [item.key for item in person.session.news.latest(Inbox).items]


@pytest.mark.parametrize("game", CATALOG)
def test_racing_a_seat_with_its_opponents_moves_repeats_the_duel(game):
    town = Town()
    original = stored_duel(town, ADA, BEN, game=game)
    racer = town.arrive("Cat")
    racer.ask(RaceGhost(original.result.match, 0))
    town.begun(racer)
    for move in sorted((move for move in original.moves if move.seat == 1), key=lambda move: move.stamp):
        town.at(racer, move.stamp + 20)
        racer.tell(lambda move=move: racer.match.play(CATALOG[game].action_type(*move.action), move.stamp))
    result = town.ended(racer)
    assert [(p.score, p.place) for p in result.players] == [(p.score, p.place) for p in original.result.players]
    assert any(placing.score for placing in result.players)
    assert (result.raced, result.rated) == (original.result.match, False)
    assert [(placing.id, placing.ghost) for placing in result.players] == [(ADA.id, True), (racer.identity.id, False)]


@pytest.mark.parametrize("game", CATALOG)
def test_race_scores_the_same_on_a_slow_link_and_its_ghost_plays_as_it_did(game):
    scores = []
    for link in ("lan", "far"):
        town = Town()
        original = stored_duel(town, ADA, BEN, CAT, game=game)
        racer = town.arrive("Dan", link=link)
        raced = read_replay(race(town, racer, original.result.match, 2).replay)
        assert differences(raced.result, recompute(raced, CATALOG)) == []
        assert attempts_in(raced, CATALOG)[1] == attempts_in(original, CATALOG)[2] != ()
        assert raced.pointers[1][:200] == original.pointers[2][:200]
        scores.append([placing.score for placing in raced.result.players])
    assert scores[0] == scores[1]


def test_ghosts_player_is_neither_present_nor_busy_and_can_race_themselves():
    town = Town()
    ann, bob = town.arrive("ann"), town.arrive("bob")
    match_id = stored_duel(town, ann.session.you, BEN).result.match
    bob.ask(RaceGhost(match_id, 0))
    bob.ask(RaceGhost(match_id, 0))
    town.begun(bob)
    placements = town.host.lobby.placements
    assert bob.notices() == []
    assert [*placements.by_player] == [bob.identity.id]
    assert (placements.live().matches, placements.live_match(bob.match.id), ann.status.seat) == ((), None, None)
    record = race(town, ann, match_id, 0)
    assert not record.listed
    assert [placing.id for placing in record.result.players] == [ann.identity.id] * 2


def test_pick_is_a_person_near_the_rating_on_a_seed_not_yet_played():
    town = Town()
    racer = town.arrive("Dan", rating=1800)
    stored_duel(town, racer.session.you, CAT, ratings=(1800, 1800), seed=1)
    stored_duel(town, player("Bot", bot=True), player("Bot 2", bot=True), ratings=(1800, 1800), seed=2)
    near = stored_duel(town, ADA, BEN, ratings=(1200, 1750), seed=3)
    stored_duel(town, player("Eve"), player("Fay"), ratings=(1500, 1400), seed=4)
    assert picked(town, racer) == "Ben"
    assert picked(town, racer, "groove") is None
    race(town, racer, near.result.match, 1)
    assert picked(town, racer) == "Eve"
    assert offer_for(town, racer, SeeGhost, near.result.match, 0).race.attempt == 2


@pytest.mark.parametrize("why", ["held", "banned", "deleted", "opted out", "blocked", "left", "expired"])
def test_ghost_that_is_barred_is_not_offered(why):
    town = Town()
    owner, racer = town.arrive("owner"), town.arrive("racer")
    match_id = stored_duel(town, owner.session.you, player("Bot", bot=True), left=why == "left").result.match
    assert picked(town, racer) == (None if why == "left" else "owner")
    ids = frozenset([owner.identity.id])
    deleted = Moderation(names={owner.identity.id: frozenset([EVERY_NAME])})
    if moderation := {"held": Moderation(held=ids), "banned": Moderation(players=ids), "deleted": deleted}.get(why):
        town.host.carry_out(town.host.lobby.moderate(moderation, 0))
    elif why == "expired":
        town.host.records[0] = replace(town.host.records[0], replay=b"")
    elif why != "left":
        owner.ask(AllowGhosts(False) if why == "opted out" else Block(racer.identity.id))
    town.run(500)
    assert picked(town, racer) is None
    assert offer_for(town, racer, FindGhost, ("pendulum",), owner.identity.id).race is None
    # A link still works for someone who is blocked, since a refusal would tell them of the block.
    if why != "blocked":
        racer.ask(RaceGhost(match_id, 0))
        town.until(racer.notices)
        assert (racer.notices(), racer.status.seat) == (["no_ghost"], None)


def test_unlisted_match_a_try_and_old_rules_are_not_offered():
    town = Town()
    racer = town.arrive("racer")
    stored_duel(town, ADA, BEN, listed=False)
    alone = stored_duel(town, CAT, listed=False)
    old = stored_duel(town, ADA, BEN, game="breakpoint", version=1)
    assert offer_for(town, racer, FindGhost, tuple(CATALOG)).race is None
    assert "alone" in offer_for(town, racer, SeeGhost, alone.result.match, 0).refusal.text
    assert "version of the rules" in offer_for(town, racer, SeeGhost, old.result.match, 0).refusal.text
    assert "Nobody played" in offer_for(town, racer, SeeGhost, old.result.match, 5).refusal.text


def test_only_its_own_player_can_have_a_ghost_kept():
    town = Town()
    ann, bob = town.arrive("ann"), town.arrive("bob")
    match_id = stored_duel(town, ann.session.you, BEN).result.match
    bob.ask(ShareGhost(match_id))
    town.run(500)
    assert town.host.store.kept_replays == set()
    ann.ask(ShareGhost(match_id))
    town.until(lambda: town.host.store.kept_replays == {match_id})


def test_race_from_the_queue_keeps_the_place_and_gives_way_to_a_duel():
    town = Town()
    match_id = stored_duel(town, ADA, BEN).result.match
    ann = town.arrive("ann")
    ann.ask(messages.Queue(("pendulum",)))
    ann.ask(RaceGhost(match_id, 0))
    town.begun(ann)
    bob = town.arrive("bob")
    bob.ask(messages.Queue(("pendulum",)))
    town.until(lambda: ann.status.offer and bob.status.offer)
    for person in (bob, ann):
        person.ask(messages.Accept())
    town.until(lambda: bob.match and ann.match.id == bob.match.id)
    assert town.ended(ann, bob).end == "finished"
    assert [(record.result.end, record.result.raced) for record in town.host.records[1:]] == [
        ("aborted", match_id),
        ("finished", None),
    ]


def sent_run(town, sender, receiver_id):
    sender.ask(SendRun(receiver_id, "pendulum"))
    town.begun(sender)
    match_id = town.ended(sender).match
    town.run(500)
    return match_id


def test_only_the_first_race_against_a_sent_run_counts_for_both():
    town = Town()
    ann, bob = town.arrive("ann"), town.arrive("bob")
    run = sent_run(town, ann, bob.identity.id)
    assert letters(bob) == ["{name} left you a run of {game}."]
    assert run in town.host.store.kept_replays
    for attempt in (1, 2):
        race(town, bob, run, 0)
        town.run(500)
        told = bob.session.news.latest(Racing).race
        assert (told.attempt, told.answers_run) == (attempt, attempt == 1)
        records = [person.session.news.latest(GhostStatus).records for person in (ann, bob)]
        assert [(each.won, each.drawn, each.lost) for (each,) in records] == [(0, 0, 1), (1, 0, 0)]
    assert letters(bob) == []
    assert all(text.startswith("{name} beat your run") for text in letters(ann))


def test_run_for_someone_who_blocks_its_sender_is_played_and_never_arrives():
    town = Town()
    ann, bob = town.arrive("ann"), town.arrive("bob")
    bob.ask(Block(ann.identity.id))
    run = sent_run(town, ann, bob.identity.id)
    assert (letters(bob), ann.notices()) == ([], [])
    assert not offer_for(town, bob, SeeGhost, run, 0).race.answers_run


def test_race_that_the_store_kept_waiting_does_not_start_late_and_searches_are_limited():
    town = Town()
    match_id, ann = stored_duel(town, ADA, BEN).result.match, town.arrive("ann")
    town.host.journal_stalled = True
    for _ in range(21):
        ann.ask(RaceGhost(match_id, 0))
    town.run(11_000)
    assert ann.notices() == ["too_many_ghosts"]
    town.host.journal_stalled = False
    town.run(1000)
    assert (ann.notices()[-1], ann.status.seat) == ("store_away", None)
