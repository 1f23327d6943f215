"""`deadheat-server admin`: it works on the store alone, beside a running server or without one."""

from deadheat_server.admin.command import main

__all__ = ["main"]
