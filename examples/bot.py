"""A Breakpoint bot that speaks the protocol by itself: python examples/bot.py ws://127.0.0.1:7457"""

import json
import sys
from urllib.parse import urlsplit

import msgpack
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from websockets.sync.client import connect

PROTOCOL = 1
REACTION_MS = 200


def send(socket, *message):
    socket.send(msgpack.packb(message))


def messages(socket):
    """What the server says, with its pings answered and its refusals fatal."""
    for data in socket:
        match message := msgpack.unpackb(data):
            case ["ping", ping, *_]:
                send(socket, "pong", ping)
            case ["error", code, text, closing, *_] if closing:
                sys.exit(f"{code}: {text!r}")
            case _:
                yield message


def find_seat(lobby, host):
    key = Ed25519PrivateKey.generate()
    send(lobby, "hello", PROTOCOL)
    for message in messages(lobby):
        match message:
            case ["challenge", nonce, *_]:
                signature = key.sign(b"deadheat-login\0" + nonce + host.encode())
                public = key.public_key().public_bytes_raw()
                send(lobby, "login", public, signature, host, "Example", True, {"breakpoint": [1]})
            case ["welcome", *_]:
                send(lobby, "queue", ["breakpoint"])
            case ["status", _, {"accepted": False}, *_]:
                send(lobby, "accept")
            case ["status", _, _, {"match": _} as seat, *_]:
                return seat
    sys.exit("the lobby closed the connection")


def aim(state, now_ms):
    """The dot, if it is lit and has not bounced since the sealed state."""
    start_ms, x, y, vx, vy, _, wall_ms = state[3][-1]
    _, _, lit_ms, end_ms = state[6]
    if lit_ms + REACTION_MS <= now_ms < min(end_ms, wall_ms):
        return (x + vx * (now_ms - start_ms)) // 1000, (y + vy * (now_ms - start_ms)) // 1000
    return None


def play(socket, seat):
    send(socket, "claim", PROTOCOL, seat["match"], seat["token"])
    state, number = [], 0
    for message in messages(socket):
        match message:
            case ["begin", *_]:
                number, state = message[7], message[11]
            case ["snap", now_ms, _, changes, ping, *_]:
                state = [old if new is None else new for old, new in zip(state, changes, strict=True)]
                if ping:
                    send(socket, "pong", now_ms)
                # Stamping with a snapshot's time costs a whole round trip, which a short link can afford.
                if dot := aim(state, now_ms):
                    number += 1
                    send(socket, "play", number, now_ms, [*dot, 0])
            case ["ended", result, *_]:
                return result
    sys.exit("the match closed the connection")


if __name__ == "__main__":
    url = sys.argv[1]
    with connect(url, proxy=None) as lobby:
        seat = find_seat(lobby, urlsplit(url).hostname)
    with connect(seat["node"] or url, proxy=None) as socket:
        print(json.dumps(play(socket, seat)))
