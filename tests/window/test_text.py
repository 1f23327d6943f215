"""Text in any script fits the room that it is given."""

import pygame
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from deadheat_client.presentation import theme
from deadheat_client.presentation.lines import clusters, fit, wrap
from deadheat_client.window import text, typefaces
from deadheat_client.window.canvas import Canvas

NAMES = ["W" * 20, "日本語の名前" * 3, "محمد علي الطويل جدا", "हिन्दी में लंबा नाम", "👨‍👩‍👧🇸🇪👍🏽❤️" * 3]


@pytest.mark.parametrize("name", NAMES)
def test_a_long_name_ends_in_an_ellipsis_between_whole_letters(name):
    fitted = fit(text.width, name, 20, 90)
    assert fitted.endswith("…")
    assert 45 < text.width(fitted, 20) <= 90
    kept = list(clusters(fitted[:-1]))
    assert kept == list(clusters(name))[: len(kept)]


def test_joined_emoji_flags_and_accents_are_single_clusters():
    parts = ["👨‍👩‍👧", "🇸🇪", "🇯🇵", "👍🏽", "e\u0301", "x"]
    assert list(clusters("".join(parts))) == parts


def test_latin_greek_and_cyrillic_need_no_system_font():
    assert {typefaces.fallback(letter) for letter in "aëßΩж…×"} == {None}


@pytest.mark.linux
def test_letters_that_our_font_lacks_are_not_all_drawn_as_one_box():
    if not pygame.font.match_font("notosanscjksc"):
        pytest.skip("needs a CJK font: apt-get install fonts-noto-cjk")
    first, second = (pygame.image.tobytes(text.render(letter, 24, theme.TEXT), "RGBA") for letter in "日本")
    assert first != second


def test_wrapping_keeps_every_letter_and_breaks_a_word_that_is_too_long():
    words = "a short line and then /an/unbroken/path/that/is/far/too/long/for/one"
    lines = wrap(text.width, words, 20, 200)
    assert all(text.width(line, 20) <= 200 for line in lines)
    assert "".join(lines).replace(" ", "") == words.replace(" ", "")
    assert lines[0] == "a short line and"


@given(st.text(st.characters(), max_size=12), st.integers(30, 200))
@example("", 30)
@example("\u200d", 30)
@example("\ufe0f", 30)
@example("\u0301", 30)
def test_any_text_at_all_is_drawn_within_its_width(string, width):
    drawn = text.draw(Canvas(pygame.Surface((220, 40))), string, (0, 0), 20, glow=True, max_width=width)
    assert drawn.width <= width


@pytest.mark.linux
@pytest.mark.parametrize(
    ("written", "left_to_right"),
    [
        ("דני12", ["12", "דני"]),
        ("דני 12 לוי", ["לוי", " ", "12", " ", "דני"]),
        ("Playing as דני7", ["Playing as ", "7", "דני"]),
        ("علي (Al)", ["(", "Al", ") ", "علي"]),
        ("Zoë 7", ["Zoë 7"]),
    ],
)
def test_mixed_directions_are_ordered_as_in_a_browser(written, left_to_right):
    assert [run for _, run in text._runs(written)] == left_to_right


@pytest.mark.parametrize(
    ("words", "room", "expected"),
    [
        ("It starts in 57 s.", 15, ("It starts in", "57 s.")),
        ("счёт 4\u00a0090", 7, ("счёт", "4\u00a0090")),
        ("これで終わりです。次へ", 8, ("これで終わりで", "す。次へ")),
        ("次はGroove Gridです", 6, ("次は", "Groove", "Gridです")),
        ("Ada が待っています", 7, ("Ada が待っ", "ています")),
    ],
)
def test_a_line_breaks_where_its_language_allows(words, room, expected):
    assert wrap(lambda string, _: len(string), words, 1, room) == expected
