"""The `deadheat-server` command."""

import argparse
import asyncio
import gc
import io
import logging
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack, suppress
from typing import Any, NoReturn

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.names import printable
from deadheat_server import features
from deadheat_server.config.loading import ConfigError, Parser, flag_of, kind_of, load_settings, nearest
from deadheat_server.config.passwords import without_passwords
from deadheat_server.config.settings import Settings
from deadheat_server.gateway import PortTakenError
from deadheat_server.server import Server
from deadheat_server.telemetry import logs
from deadheat_server.telemetry.qr_code import draw_qr_code

_NEARBY_PORTS = 10
_METAVARS = {
    "about": "FILE",
    "announce": "URL",
    "language": "CODE",
    "data_dir": "DIR",
    "public_url": "URL",
    "trusted_proxy": "CIDR",
}

log = logging.getLogger(__name__)


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if (admin_arguments := _admin_arguments(argv)) is not None:
            from deadheat_server.admin import command  # noqa: PLC0415

            status = command.main(admin_arguments, features.functions("commands", "add_commands").values())
            sys.stdout.flush()
            return status
        _run(_arguments(argv))
    except DeadHeatError as error:
        print(f"deadheat-server: {printable(without_passwords(str(error)))}", file=sys.stderr)
        return 2 if isinstance(error, ConfigError) else 1
    except KeyboardInterrupt:
        print("deadheat-server: interrupted", file=sys.stderr)
        return 1
    except BrokenPipeError:
        _discard_output()
        return 1
    return 0


def _admin_arguments(argv: list[str]) -> list[str] | None:
    """The arguments of an `admin` command, if this is one. The options that find the store may come before the word."""
    index = 0
    while index < len(argv) and argv[index].partition("=")[0] in ("--config", "--data-dir", "--store"):
        index += 1 if "=" in argv[index] else 2
    return argv[:index] + argv[index + 1 :] if argv[index : index + 1] == ["admin"] else None


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> NoReturn:
        from importlib.metadata import version  # noqa: PLC0415

        print(f"deadheat-server {version('deadheat')}")
        parser.exit()


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="deadheat-server",
        usage="%(prog)s [OPTIONS]\n       %(prog)s admin ACTION ...",
        description="Run a Dead Heat server. Ctrl-C lets running matches finish, and a second Ctrl-C aborts them.",
        epilog="Each setting is also a TOML key (match_seconds) and an environment variable (DEADHEAT_MATCH_SECONDS). "
        "Flags win over the environment, which wins over the file.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--version", action=_Version, nargs=0, help="show the version and exit")
    add("--config", metavar="FILE.toml", help="read settings from this file")
    add("--new-store", action="store_true", help="this once, begin an empty store, or take another or an older one")
    add("--next-free-port", action="store_true", help="if the port is taken, take another")
    add("--temporary", action="store_true", help="keep the data in a folder that is deleted on exit")
    add("--until-stdin-closes", action="store_true", help="end with the program that started this one")
    group = parser.add_argument_group("settings")
    for field in msgspec.structs.fields(Settings):
        group.add_argument(flag_of(field.name), **_flag_options(field))
    arguments, unknown = parser.parse_known_args(argv)
    if unknown and not unknown[0].startswith("-"):
        raise ConfigError(
            f"'{unknown[0]}' is not expected here; put a value with spaces in quotes, "
            "and begin an action such as export with `deadheat-server admin`"
        )
    if unknown:
        choices = ["--config", "--help", "--new-store", "--version", *map(flag_of, Settings.__struct_fields__)]
        raise ConfigError(f"there is no option {unknown[0]}; {nearest(unknown[0].partition('=')[0], choices)}")
    return arguments


def _flag_options(field: msgspec.structs.FieldInfo) -> dict[str, Any]:
    text = field.type.__metadata__[0].description + (f" (default: {field.default})" if field.default else "")
    match kind_of(field.name):
        case inspect.BoolType():
            return {"help": text, "action": argparse.BooleanOptionalAction}
        case inspect.VarTupleType():
            return {"help": text, "action": "append", "metavar": _METAVARS.get(field.name)}
        case inspect.LiteralType(values=values):
            return {"help": text, "metavar": "|".join(map(str, values))}
        case inspect.IntType():
            return {"help": text, "metavar": "N"}
    return {"help": text, "metavar": _METAVARS.get(field.name)}


def _run(arguments: argparse.Namespace) -> None:
    logs.configure("text")
    settings = load_settings({key: getattr(arguments, key) for key in Settings.__struct_fields__}, arguments.config)
    logs.configure(settings.log_format)
    _allow_many_open_files()
    with ExitStack() as stack:
        if arguments.temporary:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="deadheat-", ignore_cleanup_errors=True))
            settings = replace(settings, data_dir=folder)
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            runner.run(_serve(settings, arguments))


async def _serve(settings: Settings, arguments: argparse.Namespace) -> None:
    # Stop signals are queued from the first moment, and acted on once the server exists.
    requests: asyncio.Queue[bool] = asyncio.Queue()
    _on_signals(lambda: requests.put_nowait(False))
    if arguments.until_stdin_closes:
        _on_stdin_closing(lambda: requests.put_nowait(True))
    async with AsyncExitStack() as stack:
        server = await _listen(stack, settings, elsewhere=arguments.next_free_port, new_store=arguments.new_store)
        _shorten_pauses()
        try:
            print(f"listening on {server.url}", flush=True)
        except OSError:
            _discard_output()
        if settings.lan and server.play_links and sys.stderr:
            draw_qr_code(server.play_links[0], sys.stderr)
        stack.callback(asyncio.create_task(_obey(server, requests)).cancel)
        await server.finished()


async def _listen(stack: AsyncExitStack, settings: Settings, *, elsewhere: bool, new_store: bool) -> Server:
    if elsewhere:
        # Try the next few ports first, since one near the usual port is easier to read out and to allow in a firewall.
        for port in range(settings.port, min(settings.port + _NEARBY_PORTS, 65536)):
            with suppress(PortTakenError):
                return await stack.enter_async_context(Server(replace(settings, port=port), new_store=new_store))
        settings = replace(settings, port=0)
    return await stack.enter_async_context(Server(settings, new_store=new_store))


async def _obey(server: Server, requests: asyncio.Queue[bool]) -> None:
    """Drain the server at the first request to stop. Abort it at a second request, or at an urgent one."""
    urgent = await requests.get()
    if not urgent:
        log.info("stopping once the running matches are recorded; signal again to abort them")
        server.drain()
        await requests.get()
    server.abort()


def _on_signals(callback: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(callback))
    else:
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, callback)


def _on_stdin_closing(callback: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    # Read from a copy of standard input. A read that blocks on the original would hold up exit and, on Windows,
    # imports.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        with suppress(OSError):
            while os.read(pipe, 1024):
                pass
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(callback)

    threading.Thread(target=wait, daemon=True).start()


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform != "win32":
        with suppress(ImportError):
            import uvloop  # noqa: PLC0415

            return uvloop.new_event_loop()
    return asyncio.new_event_loop()


def _shorten_pauses() -> None:
    """Make garbage collection rarer and shorter. The server leaves almost no cycles, and modules need no walking."""
    gc.freeze()
    gc.set_threshold(10_000)
    # Switch threads every millisecond. By default the store's and outbox's threads could keep the loop waiting for 5
    # ms.
    sys.setswitchinterval(0.001)


def _allow_many_open_files() -> None:
    """Raise the limit on open files. Each connection is one, and the usual limit is 1,024, or 256 on macOS."""
    if sys.platform != "win32":
        import resource  # noqa: PLC0415

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS says that its limit on open files is unlimited, and then refuses a high one, so try lower values in
        # turn.
        for wanted in (2**20, 2**16, 10_240) if hard == resource.RLIM_INFINITY else (hard,):
            with suppress(ValueError, OSError):
                return resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    return None


def _discard_output() -> None:
    """Silence standard output once its reader has gone, or Python would complain when it flushes on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
