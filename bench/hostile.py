"""Whether 50 matches keep their tick while other connections flood, stall and never log in. Linux, two cores."""

import argparse
import asyncio
import os
import random
import socket
from collections import Counter
from contextlib import suppress

import uvloop

from bench.load import HOST, UPGRADE, Load, frame
from bench.pinned import LOAD_CORE, cpu_s, lateness_p99_ms, pinned, pinned_server, tick_counts
from deadheat_protocol.wire.login import PROTOCOL_VERSION

MATCHES = 50
PAUSE_S = 0.05
"""Between one connection's end and the next of the same attacker."""


def attacks(match):
    """By name: how many attackers, what each sends first, and what it then sends over and over."""
    watch = UPGRADE + frame("watch", PROTOCOL_VERSION, match)
    return {
        "floods of messages": (4, watch, frame("pong", 0) * 5000),
        "floods of pings": (4, UPGRADE, b"\x89\x80\0\0\0\0" * 10_000),
        "floods of 4 KB messages": (2, watch, frame("pong", 0, 0, b"", [0] * 4000) * 16),
        "floods of noise": (2, UPGRADE, random.randbytes(65_536)),
        "floods of pages": (4, b"GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n", b""),
        "silent": (300, b"", b""),
        "half a request": (300, UPGRADE[:40], b""),
        "never logs in": (300, UPGRADE + frame("hello", PROTOCOL_VERSION), b""),
        "stalled spectators": (100, watch, None),
    }


async def attack(port, first, flood, ended):
    await asyncio.sleep(random.random() * 5)
    while True:
        reader, writer = await asyncio.open_connection(HOST, port)
        with suppress(OSError):
            writer.write(first)
            if flood is None:
                writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
                writer.transport.pause_reading()
                await asyncio.sleep(8)
            sending = asyncio.create_task(send_for_ever(writer, flood))
            with suppress(OSError):
                await (asyncio.sleep(0) if flood is None else reader.read())
            sending.cancel()
        writer.transport.abort()
        ended()
        await asyncio.sleep(PAUSE_S)


async def send_for_ever(writer, data):
    with suppress(OSError, RuntimeError):
        while data:
            writer.write(data)
            await writer.drain()
            await asyncio.sleep(0.001)


async def besiege(port, match, seconds):
    print("started", flush=True)
    counts = Counter()
    tasks = [
        asyncio.create_task(attack(port, first, flood, lambda name=name: counts.update([name])))
        for name, (attackers, first, flood) in attacks(match).items()
        for _ in range(attackers)
    ]
    await asyncio.sleep(seconds)
    assert not any(task.done() for task in tasks)
    print(", ".join(f"{name} {count}" for name, count in counts.items()), flush=True)


async def measure(seconds):
    async with pinned_server() as server:
        load = Load(server.port)
        await load.add_matches(MATCHES, 3)
        await asyncio.sleep(4)
        ticks, used_s = await tick_counts(server.port), cpu_s(server.pid)
        arguments = "-m", "bench.hostile", "--seconds", seconds, "--besiege", server.port, load.match
        async with pinned(*arguments, core=LOAD_CORE) as attackers:
            print("hostile connections ended:", (await attackers.stdout.readline()).decode().strip())
        late_ms = lateness_p99_ms(ticks, await tick_counts(server.port))
        print(f"server CPU: {(cpu_s(server.pid) - used_s) / seconds:.0%} of a core")
        print(f"tick lateness, 99th percentile: under {late_ms:g} ms (target: under 8)")
        print(f"{load.playing // 2} matches playing, {load.answers} moves accepted, {load.voids} void (target: 0)")
        load.close()


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.hostile", description=__doc__)
    parser.add_argument("--seconds", type=int, default=45)
    parser.add_argument("--besiege", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.besiege:
        os.nice(5)
        return uvloop.run(besiege(int(arguments.besiege[0]), arguments.besiege[1], arguments.seconds))
    os.sched_setaffinity(0, {LOAD_CORE})
    return uvloop.run(measure(arguments.seconds))


if __name__ == "__main__":
    main()
