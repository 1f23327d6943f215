import json
import logging

import pytest

from deadheat_server.telemetry.logs import JsonFormatter, TextFormatter


def record(message, *arguments, error=None, **extra):
    caught = error and (type(error), error, None)
    return logging.getLogger("deadheat_server.x").makeRecord(
        "deadheat_server.x", logging.INFO, "", 0, message, arguments, caught, extra=extra
    )


def test_a_name_cannot_forge_a_line_or_reach_the_terminal():
    line = TextFormatter().format(record("%s joined", "a\nerror \x1b[2J\u202e", room="x\ry"))
    assert line.isprintable()
    assert line.endswith(" info    a\ufffderror \ufffd[2J\ufffd joined room=x\ufffdy")


def test_a_json_line_holds_the_event_and_its_fields():
    line = JsonFormatter().format(record("%s joined", "Zoë", seats=2, error=ValueError("odd")))
    fields = json.loads(line)
    assert "\n" not in line
    assert (fields["level"], fields["message"], fields["seats"]) == ("info", "Zoë joined", 2)
    assert fields["traceback"] == "ValueError: odd"


@pytest.mark.parametrize("formatter", [TextFormatter(), JsonFormatter()])
@pytest.mark.parametrize("url", ["redis://:hunter2@db", "rediss://me:a@/hunter2@db", "redis://db?password=hunter2"])
def test_no_password_is_logged(formatter, url):
    line = formatter.format(record("using %s", url, store=url, error=OSError(url)))
    assert "hunter2" not in line
    assert line.count("***") == 3
