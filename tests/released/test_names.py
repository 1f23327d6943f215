"""The public Python names, which docs/architecture.md lists, import from where it says."""

import re
from importlib import import_module
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
LISTED = {
    (module, name)
    for module, names in re.findall(r"^\| `(deadheat_[\w.]+)` \| (.*) \|$", MANUAL, re.MULTILINE)
    for name in re.findall(r"`(\w+)`", names)
}
RELEASED = {
    "deadheat_protocol": "Rules Setup Move Step Verdict Standings SETTLE_MS draw between Catalog CATALOG",
    "deadheat_protocol.bots": "BOTS",
    "deadheat_protocol.bots.bot": "Person",
    "deadheat_protocol.catalog": "CATALOG",
    "deadheat_protocol.maths": "sine cosine",
    "deadheat_protocol.rules": "Rules events_until",
    "deadheat_server": "Server Settings",
    "deadheat_client.session": "Session",
    "deadheat_client.presentation.views": "VIEWS",
    "deadheat_client.presentation.views.view": "View Scene Guide",
    "deadheat_client.presentation.views.sketch": "Sketch",
    "deadheat_client.presentation.painter": "Painter",
}


@pytest.mark.parametrize(("module", "name"), sorted(LISTED))
def test_a_listed_name_imports(module, name):
    assert hasattr(import_module(module), name)


def test_every_name_that_a_release_offered_is_still_listed():
    assert {(module, name) for module, names in RELEASED.items() for name in names.split()} <= LISTED
