"""Settings from flags, the environment and a TOML file. Flags win over the environment, which wins over the file."""

import argparse
import difflib
import ipaddress
import json
import logging
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import urlsplit

import msgspec
from msgspec import inspect
from platformdirs import user_data_path

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.languages import LANGUAGES, first_spoken
from deadheat_protocol.names import printable
from deadheat_protocol.wire.login import DEFAULT_PORT
from deadheat_server.config.about import read_about
from deadheat_server.config.announcing import service_at, split_urls
from deadheat_server.config.passwords import without_passwords
from deadheat_server.config.settings import Settings

_PREFIX = "DEADHEAT_"
_FLAG_ONLY = "new_store"
"""Options that only a flag can give. Left in a file, `new_store` would let every start take any store."""
_MAX_FILE_BYTES = 2**20
# Limits on a TOML file's dots and lines. A long dotted key takes time and memory that grow with their product.
_MAX_DOTS, _MAX_LINES = 3000, 2000
_TOML_FORM = (
    'write each setting once, as in port = 7457 or name = "Friday night", with plain spaces and straight quotes, '
    "and put a Windows path in single quotes"
)
_ANNOTATIONS = {field.name: field.type for field in msgspec.structs.fields(Settings)}
_TRUTH = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(["false", "no", "off", "0"], False)
_REDIS_SCHEMES = ("redis://", "rediss://")

log = logging.getLogger(__name__)


class ConfigError(DeadHeatError):
    """A setting that cannot be used. The message says where it was given."""


class Parser(argparse.ArgumentParser):
    """An argument parser that reports a wrong call in one line, like a wrong setting."""

    def error(self, message: str) -> NoReturn:
        raise ConfigError(f"{message}; see {self.prog} --help")


def load_settings(
    flags: Mapping[str, object] | None = None, file: str | None = None, environ: Mapping[str, str] = os.environ
) -> Settings:
    """Gather the settings from all sources. `flags` is by setting, with None for a flag that was not given."""
    file = file or environ.get(f"{_PREFIX}CONFIG")
    values = _from_file(Path(file).expanduser()) if file else {}
    values |= _from_environment(environ)
    for key, value in (flags or {}).items():
        if value is not None:
            values[key] = _checked(key, value, flag_of(key))
    return Settings(**values)


def data_folder(settings: Settings) -> Path:
    return Path(settings.data_dir) if settings.data_dir else user_data_path("deadheat", appauthor=False) / "server"


def flag_of(key: str) -> str:
    return "--" + key.replace("_", "-")


def kind_of(key: str) -> inspect.Type:
    """A setting's type, without its description or the None that stands for "not set"."""
    kind = inspect.type_info(_ANNOTATIONS[key])
    while isinstance(kind, inspect.Metadata | inspect.UnionType):
        kind = kind.type if isinstance(kind, inspect.Metadata) else kind.types[0]
    return kind


def _from_environment(environ: Mapping[str, str]) -> dict[str, Any]:
    values = {}
    for variable, text in environ.items():
        key = variable.removeprefix(_PREFIX).lower()
        # Treat an empty environment variable as not set, since Compose passes on unset variables that way.
        if not variable.startswith(_PREFIX) or not text.strip():
            continue
        if key in _ANNOTATIONS:
            values[key] = _checked(key, text, variable)
        elif key == _FLAG_ONLY:
            log.warning("%s is ignored; give --new-store as a flag, once", variable)
        elif near := difflib.get_close_matches(key, _ANNOTATIONS, 1, 0.8):
            log.warning("%s is not a setting; did you mean %s?", variable, _PREFIX + near[0].upper())
    return values


def _from_file(path: Path) -> dict[str, Any]:
    values = {}
    for key, value in _read_toml(path).items():
        if isinstance(value, dict):
            raise ConfigError(f"{path}: the file has no sections; remove [{_shown(key)}] and keep the lines under it")
        if key == _FLAG_ONLY:
            raise ConfigError(f"{path}: {key} cannot be kept in a file; give --new-store as a flag, once")
        if key not in _ANNOTATIONS:
            raise ConfigError(f"{path}: there is no setting '{_shown(key)}'; {nearest(key, _ANNOTATIONS)}")
        # The file that `about` names is read as it is checked, so its path is completed first.
        beside = key == "about" and isinstance(value, str) and value[:1] not in ("", "~")
        given = str(path.parent / value) if beside else value
        values[key] = _checked(key, given, f"{path}: {key}")
        # A relative path in the settings file is relative to that file, wherever the server is started.
        if key in {"store", "data_dir"} and not values[key].startswith(_REDIS_SCHEMES):
            values[key] = str(path.parent / values[key])
    return values


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        hidden = path.with_name(f"{path.name}.txt") if path.name else path
        remedy = f"did you mean {hidden}?" if os.path.isfile(hidden) else "check the path given to --config"  # noqa: PTH113
        raise ConfigError(f"cannot read {path}: {(error.strerror or '').lower()}; {remedy}") from error
    if len(data) > _MAX_FILE_BYTES:
        raise ConfigError(f"{path} is over 1 MB, so it is not a configuration file; check the path given to --config")
    try:
        text = re.sub(r"\r+\n?", "\n", data.decode(json.detect_encoding(data))).strip("\ufeff\0\x1a")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ConfigError(
            f"{path}: line {line} is not {error.encoding.upper()} text; save the file as UTF-8"
        ) from error
    if text.count(".") > _MAX_DOTS or text.count("\n") > _MAX_LINES:
        size = f"over {_MAX_LINES} lines or {_MAX_DOTS} dots"
        raise ConfigError(f"{path} has {size}, so it is not a configuration file; check the path given to --config")
    try:
        values = tomllib.loads(text)
        # Check that the values can be printed. TOML may hold a hexadecimal number too long for Python to print.
        repr(values)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(f"{path} is not valid TOML: {printable(str(error)[:200])}; {_TOML_FORM}") from error
    except ValueError as error:
        raise ConfigError(f"{path} has a number thousands of digits long; shorten it") from error
    return values


def _checked(key: str, given: object, where: str) -> Any:
    kind, is_secret = kind_of(key), key.endswith("secret") or key == "announce"
    try:
        value = msgspec.convert(_spelled_out(given, kind, key), _ANNOTATIONS[key])
        if isinstance(value, str) and printable(value) != value:
            raise ValueError("it holds a control character; in a file, put a Windows path in single quotes")
        return _TIDY[key](value) if key in _TIDY else value
    except msgspec.ValidationError:
        problem = _expected(kind, given)
    except (ValueError, RuntimeError) as error:
        problem = str(error)
    raise ConfigError(f"{where} cannot be '{'***' if is_secret else _shown(given)}': {problem}")


def _spelled_out(given: object, kind: inspect.Type, key: str) -> object:
    """The value that a setting's text stands for. Flags and the environment have only text, and files often quote
    numbers.
    """
    if isinstance(kind, inspect.VarTupleType):
        items = given if isinstance(given, list | tuple) else [given]
        if key == "announce":
            return split_urls(items)
        return [part for item in items for part in re.findall(r"[^\s,;]+", str(item))]
    if isinstance(given, float) and given.is_integer():
        given = int(given)
    if not isinstance(given, str | int):
        return given
    text = str(given).strip()
    if isinstance(kind, inspect.BoolType):
        return _TRUTH.get(text.lower(), text)
    if isinstance(kind, inspect.IntType):
        return int(text) if re.fullmatch(r"[+-]?\d{1,30}", text) else text
    if isinstance(given, bool):
        return given
    return text.lower() if isinstance(kind, inspect.LiteralType) else text


def _expected(kind: inspect.Type, given: object) -> str:
    match kind:
        case inspect.LiteralType(values=values):
            return nearest(str(given), map(str, values))
        case inspect.BoolType():
            return "use true or false"
        case inspect.IntType(ge=least, le=most):
            return f"use a whole number from {least} " + ("up" if most is None else f"to {most}")
        case inspect.StrType(min_length=least, max_length=most) if most:
            return f"use text of {least} to {most} characters"
    return "use text in quotes"


def nearest(typed: str, choices: Iterable[str]) -> str:
    return f"did you mean {difflib.get_close_matches(typed.lower()[:100], list(choices), 1, 0)[0]}?"


def _shown(given: object) -> str:
    return printable(without_passwords(str(given))[:80])


def _host(text: str) -> str:
    host = text.removeprefix("[").removesuffix("]")
    if ":" in host:
        try:
            ipaddress.IPv6Address(host)
        except ValueError:
            raise ValueError("give only the address, such as 0.0.0.0, and set the port with --port") from None
    elif not re.fullmatch(r"[\w-]{1,63}(\.[\w-]{1,63})*", host):
        raise ValueError("use an address of this computer, or 0.0.0.0 for all of them")
    return host


def _store(text: str) -> str:
    scheme, separator, rest = text.partition("://")
    if separator and f"{scheme.lower()}://" in _REDIS_SCHEMES:
        return f"{scheme.lower()}://{rest}"
    # Refuse what looks like a Redis address without its scheme, which would quietly become a new, empty SQLite file.
    if separator or re.fullmatch(r"rediss?:.*|[\w.-]{2,}:\d+(/\d*)?", text):
        raise ValueError("use a URL that starts with redis:// or rediss://, or the path of a SQLite file")
    return _path(text)


def _path(text: str) -> str:
    if not text:
        raise ValueError("give a path, or leave the setting out")
    return str(Path(text).expanduser())


def _about(text: str) -> str:
    read_about(path := _path(text))
    return path


def _announce(urls: tuple[str, ...]) -> tuple[str, ...]:
    for url in urls:
        service_at(url)
    return urls


def _language(text: str) -> str:
    if code := first_spoken([text]):
        return code
    raise ValueError(f"use one of {', '.join(LANGUAGES)}")


def _public_url(text: str) -> str:
    example = "use a URL such as wss://play.example.org"
    try:
        url = urlsplit(text if "://" in text else f"//{text}")
        host, port = (url.hostname or "").removesuffix(".").encode("idna").decode(), url.port
    except ValueError:
        raise ValueError(example) from None
    scheme = url.scheme or ("wss" if port in {None, 443} else "ws")
    plain = re.fullmatch(r"[\w.:-]+", host) and re.fullmatch(r"[\w./~%-]*", url.path, re.ASCII)
    if scheme not in {"ws", "wss", "http", "https"} or not plain or port == 0 or url.username or url.query:
        raise ValueError(example)
    secure = scheme in {"wss", "https"}
    # Fill in a public URL's port, since Dead Heat's default is not the web's. A URL with a path is behind a web proxy.
    port = port or {"ws": 80 if url.path.strip("/") else DEFAULT_PORT, "http": 80}.get(scheme, 443)
    place = (f"[{host}]" if ":" in host else host) + ("" if secure and port == 443 else f":{port}")
    return f"{'wss' if secure else 'ws'}://{place}{url.path.rstrip('/')}"


def _networks(texts: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return tuple(str(ipaddress.ip_network(text, strict=False)) for text in texts)
    except ValueError:
        raise ValueError("use an address or a network, such as 127.0.0.1 or 10.0.0.0/8") from None


_TIDY: dict[str, Callable[[Any], object]] = {
    "about": _about,
    "announce": _announce,
    "language": _language,
    "host": _host,
    "store": _store,
    "data_dir": _path,
    "public_url": _public_url,
    "trusted_proxy": _networks,
}
