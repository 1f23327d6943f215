"""A real redis-server on loopback, which a test can stop, freeze and start again."""

import secrets
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import redis

DURABLE = ("--appendonly", "yes", "--appendfsync", "always")


def free_port():
    """Below the ports that the system hands out, so that it stays free while its server restarts."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", 10_000 + secrets.randbelow(20_000)))
            return probe.getsockname()[1]


class RedisServer:
    """`with RedisServer(folder) as redis:` gives `redis.url`. The port and the data outlast a restart."""

    def __init__(self, folder, options=DURABLE):
        if shutil.which("redis-server") is None:
            pytest.skip("needs redis-server (apt install redis-server, or brew install redis)")
        self.folder, self.options = Path(folder), options
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        """Returns once it has loaded its data."""
        log = self.folder / "redis.log"
        log.write_bytes(b"")
        place = ["--bind", "127.0.0.1", "--port", str(self.port), "--dir", str(self.folder), "--logfile", str(log)]
        self._process = subprocess.Popen(["redis-server", *place, "--save", "", *self.options])
        deadline = time.monotonic() + 60
        while b"Ready to accept connections" not in log.read_bytes():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"redis-server did not start:\n{log.read_text('utf-8')}")
            time.sleep(0.01)

    def stop(self):
        """Shut it down cleanly."""
        self._process.terminate()
        self._process.wait()

    def kill(self):
        with suppress(ProcessLookupError):
            self._process.kill()
        self._process.wait()

    def command(self, *words):
        with redis.Redis(port=self.port, host="127.0.0.1") as client:
            return client.execute_command(*words)

    def fill(self):
        """Lower its `maxmemory` to below what it uses."""
        self.command("CONFIG", "SET", "maxmemory", 1)

    def free(self):
        self.command("CONFIG", "SET", "maxmemory", 0)

    @contextmanager
    def frozen(self):
        """It keeps its connections, and answers nothing."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)
