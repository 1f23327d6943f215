"""The JSON routes and the web page. Nothing here touches a socket."""

from deadheat_server.web.answers import Page
from deadheat_server.web.directory import Directory
from deadheat_server.web.site import Site

__all__ = ["Directory", "Page", "Site"]
