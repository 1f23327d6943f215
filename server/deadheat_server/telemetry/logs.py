"""The server's log on standard error: readable or JSON, and never with a control code or a password."""

import json
import logging
import sys
from datetime import UTC, datetime

from deadheat_protocol.names import printable
from deadheat_server.config.passwords import without_passwords

_STANDARD_FIELDS = frozenset([*vars(logging.makeLogRecord({})), "message", "asctime"])


class TextFormatter(logging.Formatter):
    """Writes one line for each log event, so that a player's name cannot forge a line. A traceback is indented under
    it.
    """

    def format(self, record: logging.LogRecord) -> str:
        extras = [f"{key}={value}" for key, value in _extras(record).items()]
        lines = [" ".join([_time(record), f"{record.levelname.lower():7}", record.getMessage(), *extras])]
        if record.exc_info:
            lines += [f"    {line}" for line in self.formatException(record.exc_info).split("\n")]
        return "\n".join(map(_safe, lines))


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, object] = {
            "time": _time(record),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _safe(record.getMessage()),
        }
        for key, value in _extras(record).items():
            fields.setdefault(key, value if isinstance(value, int | float | None) else _safe(str(value)))
        if record.exc_info:
            fields["traceback"] = "\n".join(map(_safe, self.formatException(record.exc_info).split("\n")))
        return json.dumps(fields)


def configure(log_format: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonFormatter() if log_format == "json" else TextFormatter())
    # Log only warnings from libraries, since they report every connection at the info level.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("deadheat_server").setLevel(logging.INFO)
    logging.captureWarnings(True)


def _extras(record: logging.LogRecord) -> dict[str, object]:
    return {key: value for key, value in vars(record).items() if key not in _STANDARD_FIELDS}


def _time(record: logging.LogRecord) -> str:
    return datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _safe(text: str) -> str:
    return printable(without_passwords(text))
