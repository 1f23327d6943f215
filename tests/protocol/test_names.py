from unicodedata import is_normalized

import pytest
from confusable_homoglyphs.confusables import confusables_data

from deadheat_protocol.match.results import Player
from deadheat_protocol.names import CODE_LETTERS, TextError, clean_code, clean_name, looks, printable, shown_names


def named(*names):
    return [Player(letter * 16, name, bot=False) for letter, name in zip("abcdefgh", names, strict=False)]


@pytest.mark.parametrize(
    "name", ["a", "x" * 20, "山田太郎", "مریم\u200cجان", "प्रिया", "👩\u200d👩\u200d👧", "❤️", "<b>"]
)
def test_name_in_any_script_is_kept(name):
    assert clean_name(name) == name


def test_name_is_trimmed_and_composed_before_it_is_counted():
    assert clean_name(" \t" + "e\u0301" * 20 + "\u3000\n") == "é" * 20


@pytest.mark.parametrize(
    "name", ["", " ", "x" * 21, "a\nb", "a\x1b", "a\u202eb", "a\u2066", "\u200d", "\u3164", "\ud800"]
)
def test_name_that_is_empty_long_invisible_or_holds_controls_is_refused(name):
    with pytest.raises(TextError):
        clean_name(name)


@pytest.mark.parametrize("typed", ["KRMX", "krmx", " k r m x ", "kr-mx", "ＫＲＭＸ", '"KRMX".', "JRNX", "arnx"])
def test_code_survives_case_spacing_and_mishearing(typed):
    assert clean_code(typed) == "KRMX"


def test_every_letter_of_a_code_stands_for_itself():
    assert all(clean_code(letter * 4) == letter * 4 for letter in CODE_LETTERS)


@pytest.mark.parametrize("typed", ["", "KRM", "KRMXX", "1234", "КРМХ"])
def test_what_is_no_code_is_refused(typed):
    with pytest.raises(TextError):
        clean_code(typed)


def test_printable_text_has_no_control_codes():
    assert printable("a\x1b[2J\r\n\x9b\u202eé") == "a\ufffd[2J\ufffd\ufffd\ufffd\ufffdé"


@pytest.mark.parametrize(
    "name", ["\u2065", "\ufff0", "\U000e0080", "\U000e0fff\u2065", "\u2800", "\ufffc", "\U0001d159", "\u2065 \u0301"]
)
def test_name_that_is_drawn_as_nothing_is_refused(name):
    with pytest.raises(TextError, match="visible"):
        clean_name(name)


@pytest.mark.parametrize(
    ("name", "alike"),
    [
        ("Mira", "Mira"),
        ("Mira", "mIRA"),
        ("Mira", "Mira\u200d"),
        ("Mira", "Mi\u2065ra\ufe0f"),
        ("Mira", "Mira\u3164"),
        ("Mira", "Mir\u0430"),
        ("mira", "\u041cira"),
        ("Mira", "Ｍｉｒａ"),
        ("Mira", "𝐌𝐢𝐫𝐚"),
        ("Bill", "BiII"),
        ("Tom", "T0rn"),
        ("Nico", "Ni\u03f2o"),
        ("Zoë", "Zo\u0451"),
        ("Нина", "нина"),
        ("Al Bo", "Al\u00a0 Bo"),
    ],
)
def test_names_that_look_alike_are_both_tagged_and_no_other(name, alike):
    assert shown_names(named(name, alike, "Ada")) == [f"{name} #aaaa", f"{alike} #bbbb", "Ada"]


def test_every_pair_that_unicode_calls_confusable_looks_alike():
    pairs = [(text, alike["c"]) for text, alikes in confusables_data.items() for alike in alikes]
    # The standard compares decomposed text, so its rows for composed letters never apply.
    pairs = [pair for pair in pairs if all(is_normalized("NFD", text) for text in pair)]
    assert len(pairs) > 10_000
    assert [pair for pair in pairs if not looks(pair[0]) & looks(pair[1])] == []


def test_names_that_differ_to_the_eye_are_left_alone():
    names = ["Mira", "Mila", "Zoe", "Zoë", "山田", "山口", "C#", "Team #1"]
    assert shown_names(named(*names)) == names


@pytest.mark.parametrize("name", ["Mira #k3v7", "Mira#K3V7", "#k3v7 Mira", "Mira ＃k3v7\u200d", "Mira ♯ k3v7"])
def test_name_that_holds_a_tag_is_shown_with_its_own_even_alone(name):
    assert shown_names(named(name)) == [f"{name} #aaaa"]


def test_player_listed_twice_is_not_their_own_namesake_but_one_off_the_list_counts():
    mira, other = named("Mira", "mira")
    assert shown_names([mira, mira]) == ["Mira", "Mira"]
    assert shown_names([mira], among=[mira, other]) == ["Mira #aaaa"]


def test_tags_grow_until_they_tell_namesakes_apart():
    players = [Player("k3v7qaaa", "Mira", bot=False), Player("k3v7qbbb", "Mira", bot=False)]
    assert shown_names(players) == ["Mira #k3v7qa", "Mira #k3v7qb"]
