"""The catalogues, and choosing among them."""

import runpy
import sys
from datetime import date

import pytest
from babel.messages import Catalog
from babel.numbers import get_decimal_symbol, get_group_symbol

from deadheat_protocol.formats import codec
from deadheat_protocol.language import number, retold, sentence, speaking
from deadheat_protocol.languages import LANGUAGES, first_spoken, load
from deadheat_protocol.text import figures
from tests.rigs.bundle import ROOT
from tests.rigs.processes import run

SCRIPT = ROOT / "scripts" / "translations"


def test_no_translation_is_missing_or_wrong_and_all_are_compiled():
    checked = run(sys.executable, SCRIPT, "--check")
    assert (checked.returncode, checked.stderr) == (0, "")


def test_a_missing_translation_and_one_with_other_arguments_are_found():
    catalogue = Catalog("de")
    catalogue.add("Play", "")
    catalogue.add("{name} wins", "{wer} gewinnt")
    catalogue.add(("{count} day", "{count} days"), ("ein Tag", "{count} Tage"))
    faults = runpy.run_path(SCRIPT)["faults"]
    assert [*faults(catalogue)] == ["not translated: Play", "other arguments: {name} wins"]


@pytest.mark.parametrize("code", LANGUAGES)
def test_numbers_have_the_languages_own_marks(code):
    with speaking(load(code)):
        assert number(12_345.5, 1) == f"12{get_group_symbol(code)}345{get_decimal_symbol(code)}5"


def test_plurals_dates_and_a_servers_refusal():
    refusal = sentence("{name} declined your challenge.", name="{Ada}")
    with speaking(load("ru")):
        assert [figures.points(count) for count in (1, 3, 11, 21)] == ["1 очко", "3 очка", "11 очков", "21 очко"]
    with speaking(load("ja")):
        assert figures.day_name(date(2027, 3, 5), with_year=True) == "2027年3月5日"
    with speaking(load("de")):
        assert retold(refusal, refusal.key, refusal.arguments) == "{Ada} hat deine Herausforderung abgelehnt."


@pytest.mark.parametrize(
    ("wanted", "code"), [(["fr", " DE-at"], "de"), (["es_MX.UTF-8"], "es"), (["", "en", "ja"], "en"), (["C"], None)]
)
def test_a_language_is_taken_as_systems_and_browsers_write_it(wanted, code):
    assert first_spoken(wanted) == code


def test_a_sentence_is_sent_as_plain_text():
    assert codec.pack([sentence("{name} wins", name="Ada")]) == codec.pack(["Ada wins"])
