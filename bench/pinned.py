"""A process on a core of its own, and what it uses. Linux only."""

import asyncio
import os
import resource
import sys
import tempfile
import urllib.request
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from bench.load import HOST

SERVER_CORE, LOAD_CORE = 0, 1


def allow_most_files():
    """A crowd needs more sockets than a process may open by default."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)


def rss_kb(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1024


def cpu_s(pid):
    """User and system time, of all threads."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@asynccontextmanager
async def pinned(*arguments, core=SERVER_CORE, env=None):
    """Python with these arguments. The process's first line of output is `process.line`."""
    command = "taskset", "-c", str(core), sys.executable, *map(str, arguments)
    with tempfile.TemporaryFile() as log:
        streams = {"stdin": PIPE, "stdout": PIPE, "stderr": log}
        process = await asyncio.create_subprocess_exec(*command, env=os.environ | (env or {}), **streams)
        try:
            process.line = (await process.stdout.readline()).decode()
            yield process
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
            log.seek(0)
            if b"Traceback" in (written := log.read()):
                raise SystemExit(f"{' '.join(command)} failed:\n{written.decode()[-3000:]}")


@asynccontextmanager
async def pinned_server(*flags, env=None):
    """The real server at its defaults, with a SQLite store of its own."""
    with tempfile.TemporaryDirectory() as folder:
        flags = "--port", 0, "--data-dir", folder, "--until-stdin-closes", *flags
        async with pinned("-m", "deadheat_server", *flags, env=env) as server:
            server.port = int(server.line.rpartition(":")[2])
            yield server


async def tick_counts(port):
    """How many ticks so far were within each bound of lateness, by the bound in seconds."""

    def fetch():
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://{HOST}:{port}/metrics") as page:
            return page.read().decode()

    families = text_string_to_metric_families(await asyncio.to_thread(fetch))
    samples = next(family for family in families if family.name == "deadheat_tick_lateness_seconds").samples
    return {float(sample.labels["le"]): sample.value for sample in samples if "le" in sample.labels}


def lateness_p99_ms(before, after):
    """The lowest of the server's own bounds that holds 99% of the ticks between two counts."""
    ticks = {bound: after[bound] - before[bound] for bound in after}
    return 1000 * min(bound for bound, count in ticks.items() if count >= 0.99 * ticks[float("inf")])
