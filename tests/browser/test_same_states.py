"""The rules give the same states in a page, where Python is 32-bit WebAssembly, as they do natively."""

from pathlib import Path

import pytest

from tests.rigs.processes import ServerProcess

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser states")]

GOLDEN = sorted((Path(__file__).parents[1] / "protocol" / "golden").glob("*.dhr"))

STATES = """
from hashlib import sha256
from deadheat_protocol import CATALOG
from deadheat_protocol.formats import codec
from deadheat_protocol.match.replay import differences, read_replay, recompute, rerun

def states(hexadecimal):
    replay = read_replay(bytes.fromhex(hexadecimal))
    run = rerun(replay, CATALOG)
    steps = [run.timeline.at(ms) for ms in [*range(0, run.outcome.end_ms, 331), run.outcome.end_ms]]
    return differences(replay.result, recompute(replay, CATALOG)), [sha256(codec.pack(s)).hexdigest() for s in steps]
"""


def test_every_golden_replay_gives_the_same_states_in_the_page(new_tab):
    native = {}
    exec(STATES, native)
    assert len(GOLDEN) >= 9
    with ServerProcess() as server:
        tab = new_tab(server).open()
        for path in GOLDEN:
            data = path.read_bytes().hex()
            differences, states = tab.ask("exec(code, names := {}) or names['states'](data)", code=STATES, data=data)
            assert differences == [], path.name
            assert len(set(states)) > 10
            assert states == native["states"](data)[1], path.name
