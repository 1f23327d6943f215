"""The Dead Heat server. The names below are the public surface."""

from deadheat_server.server import Server
from deadheat_server.settings import Settings

__all__ = ["Server", "Settings"]
