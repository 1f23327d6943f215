"""The admin commands of fair play and moderation."""

from deadheat_server.admin.command import Commands
from deadheat_server.features.fair_play.commands import accounts, cases, players


def add_commands(commands: Commands) -> None:
    players.add_commands(commands)
    cases.add_commands(commands)
    accounts.add_commands(commands)
