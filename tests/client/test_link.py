from statistics import mean

import pytest

from deadheat_client.net.link import LINKS, Lane, Link


def delays(link, *, up=True, gap_ms=997, count=20_000):
    lane = Lane(link, 1, 1, up=up)
    return [lane.arrival_ms(ms) - ms for ms in range(0, gap_ms * count, gap_ms)]


@pytest.mark.parametrize(("name", "up_ms", "down_ms"), [("lan", 1.5, 1.5), ("far", 160, 160), ("lopsided", 135, 25)])
def test_mean_delay_is_the_base_plus_the_jitter(name, up_ms, down_ms):
    assert mean(delays(LINKS[name])) == pytest.approx(up_ms, rel=0.02)
    assert mean(delays(LINKS[name], up=False)) == pytest.approx(down_ms, rel=0.02)


def test_stall_holds_both_ways_at_once():
    link = Link(stall_ms=250)
    held = delays(link, gap_ms=1, count=10_000)
    assert held == delays(link, up=False, gap_ms=1, count=10_000)
    assert (max(held), sum(delay > 0 for delay in held)) == (250, 250)


def test_lost_message_waits_200_ms_and_a_round_trip():
    waits = delays(Link(55, 55, loss=0.01))
    assert set(waits) == {55, 365}
    assert waits.count(365) == pytest.approx(200, rel=0.25)


def test_delivery_stays_in_order():
    lane = Lane(LINKS["mobile"], 1, 1, up=True)
    arrivals = [lane.arrival_ms(ms) for ms in range(5000)]
    assert arrivals == sorted(arrivals)
