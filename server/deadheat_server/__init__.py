"""The Dead Heat server. The names below are the public surface."""

from deadheat_server.config.settings import Settings
from deadheat_server.server import Server

__all__ = ["Server", "Settings"]
