from collections import Counter

from deadheat_protocol.randomness import between, draw, splitmix64


def test_generator_gives_the_well_known_outputs_of_splitmix64():
    assert [splitmix64(0, index) for index in range(3)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]


def test_every_seed_stream_and_index_has_its_own_draw():
    draws = {draw(seed, stream, index) for seed in range(12) for stream in range(12) for index in range(12)}
    assert len(draws) == 12**3


def test_range_includes_both_ends_and_is_even():
    counts = Counter(between(7, 0, index, -2, 3) for index in range(6000))
    assert sorted(counts) == [-2, -1, 0, 1, 2, 3]
    assert all(900 < count < 1100 for count in counts.values())
