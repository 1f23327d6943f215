import pytest

from deadheat_protocol.names import CODE_LETTERS, TextError, clean_code, clean_name, printable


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
