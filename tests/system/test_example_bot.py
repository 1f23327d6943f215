import ast
import re
import sys
from pathlib import Path

from deadheat_protocol.wire import messages
from deadheat_server import features
from tests.rigs.processes import Process, ServerProcess

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "bot.py"


def test_example_bot_logs_in_scores_and_finishes_a_match():
    with (
        ServerProcess("--match-seconds", "8", "--seed", "1") as server,
        Process(sys.executable, EXAMPLE, server.url) as one,
        Process(sys.executable, EXAMPLE, server.url) as other,
    ):
        assert (one.wait(), other.wait()) == (0, 0)
        (result,) = one.objects()
        assert result == other.objects()[0] == server.get(f"/api/matches/{result['match']}")
    assert result["end"] == "finished"
    assert all(player["score"] > 0 for player in result["players"])


def test_example_bot_is_short_and_stands_on_three_libraries():
    source = EXAMPLE.read_text("utf-8")
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom)]
    packages = {(getattr(node, "module", None) or node.names[0].name).partition(".")[0] for node in imports}
    assert packages - sys.stdlib_module_names == {"websockets", "msgpack", "cryptography"}
    assert len(source.splitlines()) < 100


def test_manual_gives_every_message_with_its_fields_in_order():
    text = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    first_cells = re.findall(r"^\| `\[([^]]+)\]`(?: †)? \|", text, re.MULTILINE)
    anywhere = re.findall(r'`\[("[^]]+)\]`', text)
    features.functions("feature", "join")
    kinds = messages.FROM_CLIENT | messages.FROM_SERVER
    written = {", ".join((f'"{tag}"', *kind.__struct_fields__)) for tag, kind in kinds.items()}
    assert (set(first_cells) - written, written - set(anywhere)) == (set(), set())
