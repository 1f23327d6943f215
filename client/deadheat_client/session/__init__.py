"""A client's side of the protocol, without I/O: it is handed messages and the time, and says what to do."""

from deadheat_client.session.dialler import Command, Dial, HangUp, Transmit
from deadheat_client.session.match import MatchSession
from deadheat_client.session.session import Session

__all__ = ["Command", "Dial", "HangUp", "MatchSession", "Session", "Transmit"]
