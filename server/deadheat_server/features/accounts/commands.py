"""The command `recover`."""

import argparse
import json
import secrets
import sys
from time import time

from deadheat_protocol.features.accounts import CODE_BITS, code_from, code_link
from deadheat_server.admin.command import Commands
from deadheat_server.admin.stores import opened_store
from deadheat_server.config.settings import Settings
from deadheat_server.features.accounts.devices import issue
from deadheat_server.features.fair_play.commands.players import BY_ADMIN, PLAYER_HELP, find_player
from deadheat_server.features.fair_play.stored.actions import act
from deadheat_server.runtime.steps import run_steps


def add_commands(commands: Commands) -> None:
    recover = commands.add("recover", "print a one-use code that lets a new device play as a player", _recover)
    recover.add_argument("player", help=PLAYER_HELP)
    recover.add_argument("--json", action="store_true", help="print the code and its link as JSON")


async def _recover(arguments: argparse.Namespace, settings: Settings) -> None:
    code = code_from(secrets.token_bytes(CODE_BITS["recovery"] // 8))
    async with opened_store(settings, "write") as store:
        player = await find_player(store, arguments.player)
        # Log first, so that no failure can leave a code that works and is not in the log.
        outcome = await act(store, "recover", player, BY_ADMIN)
        await run_steps(store, issue(player.id, code, "", int(time())))
    link = code_link(_site_url(settings), code)
    if arguments.json:
        print(json.dumps({"code": code, "link": link}))
    else:
        print(code, link, sep="\n")
        print(f"{outcome}; it works once, and replaces any that they had", file=sys.stderr)


def _site_url(settings: Settings) -> str:
    if settings.public_url:
        return "http" + settings.public_url.removeprefix("ws").rstrip("/")
    host = "localhost" if settings.host in ("0.0.0.0", "::") else settings.host
    return f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}"
