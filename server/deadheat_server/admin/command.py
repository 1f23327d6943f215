"""The admin command's arguments, and which action each one runs."""

import argparse
import asyncio

from deadheat_server.admin import backups, fair_play, moderation, set_aside
from deadheat_server.admin.stores import opened_store
from deadheat_server.config.loading import Parser, load_settings
from deadheat_server.config.settings import Settings

_ONLY_READING = {"players", "bans", "export"}


def main(argv: list[str]) -> int:
    """Raises `DeadHeatError` for the caller to print, and `ConfigError` if the call itself is wrong."""
    arguments = _parser().parse_args(argv)
    flags = {key: getattr(arguments, key, None) for key in ("store", "data_dir")}
    asyncio.run(_run(arguments, load_settings(flags, getattr(arguments, "config", None))))
    return 0


async def _run(arguments: argparse.Namespace, settings: Settings) -> None:
    if arguments.action == "import":
        await backups.import_backup(settings, arguments.file)
        return
    if arguments.action == "verify":
        backups.verify_backup(arguments.file)
        return
    if arguments.action in fair_play.ACTIONS:
        await fair_play.run(arguments, settings)
        return
    async with opened_store(settings, "read" if arguments.action in _ONLY_READING else "write") as store:
        match arguments.action:
            case "players":
                await moderation.list_players(store, arguments.search, banned=arguments.banned, as_json=arguments.json)
            case "bans":
                await moderation.list_bans(store)
            case "ban":
                await moderation.ban(store, arguments.target, settings.trusted_proxy)
            case "unban":
                await moderation.unban(store, arguments.target)
            case "reset-name":
                await moderation.reset_name(store, arguments.player, arguments.name)
            case "export":
                await backups.export_backup(store, arguments.file)
            case "retry":
                await set_aside.retry(store, settings)


def _parser() -> argparse.ArgumentParser:
    # With no defaults, these can come before the action or after it.
    place = Parser(add_help=False, argument_default=argparse.SUPPRESS)
    place.add_argument("--store", help="a redis:// or rediss:// URL, or a SQLite file (default: in the data folder)")
    place.add_argument("--data-dir", metavar="DIR", help="the server's data folder")
    place.add_argument("--config", metavar="FILE.toml", help="the server's configuration file")
    parser = Parser(
        prog="deadheat-server admin",
        description="Moderate a server and back it up. A running server obeys within a few seconds.",
        epilog="The store is found as the server finds it: from flags, then DEADHEAT_STORE and so on, then the file.",
        parents=[place],
    )
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, text: str) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=text, description=text, parents=[place])

    players = action("players", "list players, the most recently seen first")
    players.add_argument("search", nargs="?", default="", help="part of a name, an id or an address")
    players.add_argument("--banned", action="store_true", help="only those who are banned")
    players.add_argument("--json", action="store_true", help="one JSON object a line")
    action("bans", "list the banned players and addresses")
    for name, text in (("ban", "shut a player or an address out"), ("unban", "lift a ban")):
        action(name, text).add_argument(
            "target", help=f"{moderation.PLAYER_HELP}; or an address or network, such as 203.0.113.0/24"
        )
    reset = action("reset-name", "take a name from a player, in the past as well as from now on")
    reset.add_argument("player", help=moderation.PLAYER_HELP)
    reset.add_argument("name", nargs="?", help="an earlier name of theirs (default: the present one)")
    fair_play.add_actions(action)
    action("export", "write a backup").add_argument("file", help="the file to write, or - for standard output")
    action("import", "fill a new store from a backup").add_argument("file", help="the backup, or - for standard input")
    verify = action("verify", "read a backup through, and say what it holds")
    verify.add_argument("file", help="the backup, or - for standard input")
    action("retry", "record the results that the outbox has set aside")
    return parser
