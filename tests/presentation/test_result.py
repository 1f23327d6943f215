"""What the result says, and what it offers next."""

from functools import partial

import pytest
from msgspec.structs import replace

from deadheat_client.presentation.screens.match.rematch import prospect_of
from deadheat_client.presentation.screens.match.result import headline_of
from deadheat_protocol.match.results import Placing, Player, Result
from deadheat_protocol.text.results import place_lines
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.api import HeadToHead, Member, RoomView

ADA = Placing("ada", "Ada", False, 1, 900, 9, 0, 20)


def result_with(*places):
    players = tuple(replace(ADA, id=f"p{seat}", name=f"P{seat}", place=place) for seat, place in enumerate(places))
    return Result("m", "groove", 1, 1, False, "finished", "2026-03-01T18:04:11Z", players)


@pytest.mark.parametrize(
    ("places", "seat", "headline"),
    [
        ((1, 2), 0, "You win"),
        ((1, 2), 1, "You lose"),
        ((2, 1), None, "P1 wins"),
        ((1, 1), 1, "Dead heat"),
        ((1, 1, 3), None, "Dead heat"),
        ((1, 1, 3), 2, "3rd place"),
        ((None, None), 0, "Match aborted"),
    ],
)
def test_the_headline_is_from_the_viewers_side(places, seat, headline):
    assert headline_of(result_with(*places), seat)[0] == headline


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        (1500, 1662.3, "1662 (+162)"),
        (1500.4, 1337.7, "1338 (−162)"),
        (None, None, ""),
        (1500, float("nan"), ""),
        (1500, float("inf"), ""),
    ],
)
def test_a_rating_is_shown_with_its_change_if_it_has_one(before, after, shown):
    result = replace(result_with(1), players=(replace(ADA, rating_before=before, rating_after=after),))
    assert place_lines(result)[0].rating == shown


def asked_by(prospect_for):
    asked = []
    prospect = prospect_for(asked.append)
    if prospect.action:
        prospect.action.run()
    return prospect, asked


def test_a_series_shows_its_score_the_record_and_who_has_asked():
    series = messages.Series("groove", Player("bo", "Bo", False), 2, 1, 0, False, True, None)
    prospect, asked = asked_by(
        partial(prospect_of, messages.Status(series=series), "ada", 0, HeadToHead("bo", 7, 1, 3))
    )
    assert asked == [messages.Rematch()]
    assert prospect.line == "They want a rematch · Series 2–0 (1 drawn) · All time: won 7, drew 1, lost 3"


def test_an_unrated_rematch_is_announced_before_it_is_asked_for():
    series = messages.Series("groove", Player("bo", "Bo", False), 9, 0, 1, False, False, "you have met too often")
    assert "unrated. you have met too often" in prospect_of(messages.Status(series=series), "ada", 0, None, print).line


def test_with_the_opponent_gone_there_is_no_rematch():
    assert prospect_of(messages.Status(), "ada", 0, None, print).action is None


@pytest.mark.parametrize(("you", "asks"), [("ada", messages.Ready(True)), ("bo", messages.Ready(False)), ("cy", None)])
def test_in_a_room_the_rematch_is_getting_ready(you, asks):
    members = (
        Member("ada", "Ada", False, seated=True, ready=False, away=False, wins=1),
        Member("bo", "Bo", False, seated=True, ready=True, away=False, wins=3),
        Member("cy", "Cy", False, seated=False, ready=False, away=False, wins=0),
    )
    room = RoomView("KRMX", "groove", True, "ada", members, None, None)
    prospect, asked = asked_by(partial(prospect_of, messages.Status(room=room), you, 0, None))
    assert asked == ([asks] if asks else [])
    assert prospect.line == "Bo has 3 wins, Ada has 1 win · 1 of 2 ready"
