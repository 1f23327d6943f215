"""The account's screens in the window."""

from tests.rigs.town import Town
from tests.rigs.visitor import Visitor


def test_account_screens_fit_and_show_a_code(desk, monkeypatch):
    visitor = Visitor(desk, monkeypatch, Town())
    visitor.click("played_before")
    visitor.check("played-before")
    visitor.click("cancel", "settings", "account")
    visitor.check("account")
    visitor.click("recovery")
    visitor.check("recovery-code")
    assert len(desk.top.code) == 32
