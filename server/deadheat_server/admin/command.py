"""The admin command's arguments, and the commands that concern the store as a whole. Features add their own."""

import argparse
import asyncio
from collections.abc import Callable, Coroutine, Iterable

from deadheat_server.admin import backups, set_aside
from deadheat_server.admin.stores import opened_store
from deadheat_server.config.loading import Parser, load_settings
from deadheat_server.config.settings import Settings

Run = Callable[[argparse.Namespace, Settings], Coroutine[None, None, None]]


class Commands:
    def __init__(self) -> None:
        # The options that locate the store have no defaults here, so that they can come before or after the command's
        # name.
        place = self._place = Parser(add_help=False, argument_default=argparse.SUPPRESS)
        place.add_argument(
            "--store", help="a redis:// or rediss:// URL, or a SQLite file (default: in the data folder)"
        )
        place.add_argument("--data-dir", metavar="DIR", help="the server's data folder")
        place.add_argument("--config", metavar="FILE.toml", help="the server's configuration file")
        self.parser = Parser(
            prog="deadheat-server admin",
            description="Moderate a server and back it up. A running server obeys within a few seconds.",
            epilog="The store is found as the server finds it: by flags, then the environment, then the file.",
            parents=[place],
        )
        self._actions = self.parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def add(self, name: str, text: str, run: Run) -> argparse.ArgumentParser:
        """Add a command, and return its parser for the command's own arguments."""
        parser = self._actions.add_parser(name, help=text, description=text, parents=[self._place])
        parser.set_defaults(run=run)
        return parser


def main(argv: list[str], features: Iterable[Callable[[Commands], None]]) -> int:
    """Run an admin command. Raises `DeadHeatError` for the caller to print, or `ConfigError` for wrong arguments."""
    commands = Commands()
    for add_commands in (*features, _add_store_commands):
        add_commands(commands)
    arguments = commands.parser.parse_args(argv)
    flags = {key: getattr(arguments, key, None) for key in ("store", "data_dir")}
    asyncio.run(arguments.run(arguments, load_settings(flags, getattr(arguments, "config", None))))
    return 0


def _add_store_commands(commands: Commands) -> None:
    for name, text, run, file_help in (
        ("export", "write a backup", _export, "the file to write, or - for standard output"),
        ("import", "fill a new or lost store from a backup", _import, "the backup, or - for standard input"),
        ("verify", "read a backup through, and say what it holds", _verify, "the backup, or - for standard input"),
    ):
        commands.add(name, text, run).add_argument("file", help=file_help)
    commands.add("retry", "record the results that the outbox has set aside", _retry)


async def _export(arguments: argparse.Namespace, settings: Settings) -> None:
    async with opened_store(settings, "read") as store:
        await backups.export_backup(store, arguments.file)


async def _import(arguments: argparse.Namespace, settings: Settings) -> None:
    await backups.import_backup(settings, arguments.file)


async def _verify(arguments: argparse.Namespace, settings: Settings) -> None:
    backups.verify_backup(arguments.file)


async def _retry(arguments: argparse.Namespace, settings: Settings) -> None:
    async with opened_store(settings, "write") as store:
        await set_aside.retry(store, settings)
