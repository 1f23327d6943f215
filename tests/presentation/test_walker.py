"""Random presses, on every screen that they lead to."""

import pytest

from deadheat_client.presentation.ui.guard import Guard
from deadheat_protocol.language import speaking
from tests.rigs.trees import PSEUDO, unmarked, words_in
from tests.rigs.walker import WALKERS_NAMES, StrayAnswerError, walk


@pytest.mark.parametrize("seed", range(3))
def test_no_press_breaks_a_screen_and_all_text_is_marked_for_translation(seed):
    found = set()

    def read(player):
        toasts = (toast.message for toast in player.toasts)
        found.update(words for words in (*words_in(player.screen), *toasts) if unmarked(words, WALKERS_NAMES))

    with speaking(PSEUDO):
        seen = walk(seed, 600, read)
    assert len(seen) >= 15
    assert found == set()


def test_without_the_guard_a_stray_press_answers_an_offer(monkeypatch):
    monkeypatch.setattr(Guard, "allows", lambda *_: True)
    with pytest.raises(StrayAnswerError):
        [walk(seed, 600) for seed in range(10)]
