"""Modified clients, as what they do to each message before it is sent. Each back-dates all its moves."""

from collections.abc import Callable
from itertools import count

from msgspec.structs import replace

from deadheat_protocol.wire.messages import FromClient, Play, Pong

BACK_DATE_MS = 200
MADE_UP_MS = 240

Tamper = Callable[[FromClient], FromClient]


def back_dating() -> Tamper:
    return _with_pongs(lambda pong: pong)


def making_up_pings() -> Tamper:
    """One pong in four names an older ping, which was never sent: too few to move the median round trip."""
    numbers = count()
    return _with_pongs(lambda pong: pong if next(numbers) % 4 else replace(pong, ping=pong.ping - MADE_UP_MS))


def answering_late() -> Tamper:
    """One ping in four is answered only when the next one comes, as a bad link might do."""
    pings: list[int] = []

    def answer(pong: Pong) -> Pong:
        pings.append(pong.ping)
        return replace(pong, ping=pings[-2]) if len(pings) % 4 in (0, 3) else pong

    return _with_pongs(answer)


def _with_pongs(change: Callable[[Pong], Pong]) -> Tamper:
    def tamper(message: FromClient) -> FromClient:
        if isinstance(message, Play):
            return replace(message, stamp=message.stamp - BACK_DATE_MS)
        return change(message) if isinstance(message, Pong) else message

    return tamper
