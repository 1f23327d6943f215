from statistics import mean

import pytest

from deadheat_protocol import CATALOG, Setup
from deadheat_protocol.bots import BOTS, SKILLS, make_bot
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.formats import codec
from tests.rigs.bouts import play

every_game = pytest.mark.parametrize("game", CATALOG)


class Watched:
    """A bot that sleeps until `from_ms`, and whose pointer is asked for at every turn."""

    def __init__(self, bot, from_ms=1):
        self.bot, self.from_ms, self.thoughts, self.pointers = bot, from_ms, 0, []

    def think(self, world, at_ms):
        if at_ms < self.from_ms:
            return None, self.from_ms
        self.thoughts += 1
        self.pointers += [self.bot.pointer(at_ms), self.bot.pointer(at_ms + 30)]
        return self.bot.think(world, at_ms)


def duel(game, *bots, seed=4, limit_ms=0):
    return play(CATALOG[game], Setup(1, seed, 2, limit_ms), bots)


def presses(bout, seat):
    return [(move.stamp, move.action) for move in bout.moves if move.seat == seat]


def test_every_game_has_a_bot():
    assert set(BOTS) == set(CATALOG)


@pytest.mark.parametrize(("game", "skill", "choice"), [("chess", "easy", "groove"), ("groove", "expert", "hard")])
def test_unknown_game_or_skill_names_the_choices(game, skill, choice):
    with pytest.raises(DeadHeatError, match=f"choose from .*{choice}"):
        make_bot(game, skill, 1)


@every_game
def test_moves_depend_on_the_seed_but_not_on_the_seat_or_on_being_watched(game):
    plain = duel(game, make_bot(game, "medium", 1), make_bot(game, "medium", 2))
    swapped = duel(game, make_bot(game, "medium", 2), Watched(make_bot(game, "medium", 1)))
    assert presses(plain, 0) == presses(swapped, 1) != presses(plain, 1)


@every_game
@pytest.mark.parametrize("skill", SKILLS)
def test_bot_thinks_seldom_points_near_the_play_area_and_makes_only_valid_moves(game, skill):
    bot = Watched(make_bot(game, skill, 3))
    bout = duel(game, bot, make_bot(game, skill, 5))
    assert bot.thoughts < 10 * bout.standings.ended_ms / 1000
    assert all(-0.1 < share < 1.1 for pointer in bot.pointers for share in pointer or ())
    for move in bout.moves:
        assert codec.convert(codec.unpack(codec.pack(move.action)), CATALOG[game].action_type) == move.action


@every_game
@pytest.mark.parametrize("from_ms", range(10_000, 13_000, 431))
def test_bot_that_joins_in_mid_match_scores(game, from_ms):
    bout = duel(game, Watched(make_bot(game, "hard", 1), from_ms), make_bot(game, "easy", 2), limit_ms=25_000)
    assert bout.standings.scores[0] > 0


@every_game
@pytest.mark.parametrize("seed", range(10))
def test_both_bots_move_within_three_seconds(game, seed):
    bout = duel(game, make_bot(game, "medium", seed), make_bot(game, "medium", seed + 10), seed=seed, limit_ms=3000)
    assert {move.seat for move in bout.moves} == {0, 1}


@every_game
def test_higher_skill_scores_more(game):
    bouts = [
        play(CATALOG[game], Setup(1, seed, 3), [make_bot(game, skill, 3 * seed + n) for n, skill in enumerate(SKILLS)])
        for seed in range(8)
    ]
    easy, medium, hard = (mean(bout.standings.scores[seat] for bout in bouts) for seat in range(3))
    assert easy < medium < hard


@pytest.mark.parametrize("game", ["pendulum", "groove"])
@pytest.mark.parametrize("skill", SKILLS)
def test_solo_game_comes_to_its_own_end(game, skill):
    assert play(CATALOG[game], Setup(1, 1, 1, 600_000), [make_bot(game, skill, 1)]).standings.ended_ms < 200_000
