"""The server's sockets: WebSocket and HTTP on one port. Nothing else knows the WebSocket library."""

from deadheat_server.gateway.binding import PortTakenError
from deadheat_server.gateway.listener import Gateway

__all__ = ["Gateway", "PortTakenError"]
