"""The commands `forget`, `moderator` and `restore-name`."""

import argparse
from time import time

from deadheat_server.admin.command import Commands
from deadheat_server.admin.stores import opened_store
from deadheat_server.config.settings import Settings
from deadheat_server.features.fair_play.commands.players import BY_ADMIN, PLAYER_HELP, find_player, say
from deadheat_server.features.fair_play.stored.actions import act
from deadheat_server.features.fair_play.stored.deletion import sweep


def add_commands(commands: Commands) -> None:
    commands.add("restore-name", "undo reset-name", _restore_name).add_argument("player", help=PLAYER_HELP)
    moderator = commands.add("moderator", "appoint a player as a moderator", _moderator)
    moderator.add_argument("player", help=PLAYER_HELP)
    moderator.add_argument("--remove", action="store_true", help="end the appointment")
    forget = commands.add("forget", "delete a player for good; their results stay, under no name", _forget)
    forget.add_argument("player", help=PLAYER_HELP)


async def _restore_name(arguments: argparse.Namespace, settings: Settings) -> None:
    async with opened_store(settings, "write") as store:
        say(await act(store, "restore-name", await find_player(store, arguments.player, taken_names=True), BY_ADMIN))


async def _moderator(arguments: argparse.Namespace, settings: Settings) -> None:
    async with opened_store(settings, "write") as store:
        player = await find_player(store, arguments.player)
        say(await act(store, "unappoint" if arguments.remove else "appoint", player, BY_ADMIN))


async def _forget(arguments: argparse.Namespace, settings: Settings) -> None:
    async with opened_store(settings, "write") as store:
        outcome = await act(store, "forget", await find_player(store, arguments.player), BY_ADMIN)
        async for _ in sweep(store, int(time())):
            pass
        say(outcome)
