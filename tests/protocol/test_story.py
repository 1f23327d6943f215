import pytest

from deadheat_protocol.match.story import Call, Form, Input
from deadheat_protocol.text.close_calls import call_words
from tests.rigs.records import player, record


@pytest.mark.parametrize(
    ("margin_ms", "winner", "other", "words"),
    [
        (3, (1000, 1150), (1003, 1032), "Ada won by 3 ms. The click arrived 118 ms after the other."),
        (3, (1000, 1010), (1003, 1032), "Ada won by 3 ms. The click arrived 22 ms before the other."),
        (0, (1000, 1010), (1000, 1032), "A dead heat. The clicks arrived 22 ms apart."),
        (3, (1000, 1010), (2400, 2410), "Ada won by 3 ms."),
    ],
)
def test_call_speaks_of_arrival_only_if_it_was_a_race(margin_ms, winner, other, words):
    call = Call(other[0], margin_ms, (Input(0, 1, *winner, 0), Input(1, 1, *other, 0)))
    assert call_words(call, record(player("Ada"), player("Bob")).result) == words


@pytest.mark.parametrize(("hits", "attempts", "percent"), [(15, 16, 94), (1, 3, 33), (0, 4, 0), (0, 0, None)])
def test_accuracy_is_the_nearest_whole_percent(hits, attempts, percent):
    assert Form(hits, attempts, None, None).hit_percent == percent
