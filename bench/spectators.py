"""What a spectator costs the server, against bare socket sends of the same frames. Linux, two cores."""

import argparse
import asyncio
import os
import socket
import sys
import time

import msgpack
import uvloop
from websockets.frames import Frame, Opcode

from bench.capacity import alternate, ratio
from bench.load import HOST, Load, Spectator
from bench.pinned import LOAD_CORE, allow_most_files, cpu_s, lateness_p99_ms, pinned, pinned_server, tick_counts

SECONDS = 12


async def cores_used(pid, seconds):
    before = cpu_s(pid)
    await asyncio.sleep(seconds)
    return (cpu_s(pid) - before) / seconds


async def gather_spectators(load, match, count):
    for _ in range(count):
        Spectator(load, match)
        await asyncio.sleep(0.001)


async def measure_server(count, frames):
    """Leaves the frames that one spectator was sent in `frames`."""
    async with pinned_server() as server:
        load = Load(server.port)
        await load.add_matches(1, 4)
        alone = await cores_used(server.pid, 4)
        await gather_spectators(load, load.match, count - 1)
        Spectator(load, load.match, frames)
        await asyncio.sleep(2)
        ticks = await tick_counts(server.port)
        frames.clear()
        watched = await cores_used(server.pid, SECONDS)
        figures = {
            "cpu_us_per_spectator_s": 1e6 * (watched - alone) / count,
            "frames_per_s": len(frames) / SECONDS,
            "connected": len(load.wires) - 4,
            "voids": load.voids,
        }
        heard = [*frames]
        figures["tick_late_p99_ms"] = lateness_p99_ms(ticks, await tick_counts(server.port))
        load.close()
        frames[:] = heard
        return figures


async def measure_bare(count, frames):
    async with pinned("-m", "bench.spectators", "--bare", "--spectators", count) as sender:
        load = Load(int(sender.line))
        await gather_spectators(load, "", count)
        sender.stdin.write(msgpack.packb(frames))
        sender.stdin.close()
        used_s = float(await sender.stdout.readline())
        load.close()
        return {"cpu_us_per_spectator_s": 1e6 * used_s / SECONDS / count}


def send_bare(count):
    """Send the frames on standard input, at their own pace, to every socket. Print the CPU time that it took."""
    with socket.create_server((HOST, 0), backlog=count) as listener:
        print(listener.getsockname()[1], flush=True)
        peers = [listener.accept()[0] for _ in range(count)]
    for peer in peers:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        peer.send(b"HTTP/1.1 101 Switching Protocols\r\n\r\n")
    frames = msgpack.unpackb(sys.stdin.buffer.read())
    time.sleep(1)
    origin_s, before_s = time.perf_counter() - frames[0][0], time.process_time()
    for at_s, payload in frames:
        time.sleep(max(0, origin_s + at_s - time.perf_counter()))
        data = Frame(Opcode.BINARY, payload).serialize(mask=False)
        for peer in peers:
            peer.send(data)
    print(time.process_time() - before_s, flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.spectators", description=__doc__)
    parser.add_argument("--spectators", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--bare", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    count, frames = arguments.spectators, []
    allow_most_files()
    if arguments.bare:
        return send_bare(count)
    os.sched_setaffinity(0, {LOAD_CORE})
    contenders = {
        "the server": lambda: uvloop.run(measure_server(count, frames)),
        "bare sends": lambda: uvloop.run(measure_bare(count, frames)),
    }
    return ratio(alternate(contenders, arguments.rounds), "cpu_us_per_spectator_s", *contenders, "at most 3")


if __name__ == "__main__":
    main()
