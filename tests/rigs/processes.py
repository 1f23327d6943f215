"""The two commands as real processes, each of which ends with its `with` block."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

CLIENT = (sys.executable, "-m", "deadheat_client")
SERVER = (sys.executable, "-m", "deadheat_server")
PATIENCE_S = int(os.environ.get("DEADHEAT_PATIENCE_S", "90"))


def wait_until(condition, what="the condition", timeout_s=PATIENCE_S):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return value


@contextmanager
def refusing_port():
    """A loopback port on which nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        port = holder.getsockname()[1]
        # macOS does not refuse a port that is held; it stays silent.
        if sys.platform == "darwin":
            holder.close()
        yield port


class Process:
    """A running command. `env` adds to the environment, where None removes a variable."""

    def __init__(self, *command, env=None, **popen):
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._out, self._err = Path(self._folder.name, "out"), Path(self._folder.name, "err")
        environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {})
        environment = {key: str(value) for key, value in environment.items() if value is not None}
        with self._out.open("wb") as out, self._err.open("wb") as err:
            streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err} | popen
            self.process = subprocess.Popen(list(map(str, command)), env=environment, **streams)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        # pytest shows this if the test fails.
        print(
            f"--- {' '.join(self.process.args[1:])}\n{self.stdout}{self.stderr}"[:20_000]
            .encode("ascii", "replace")
            .decode()
        )
        self._folder.cleanup()

    @property
    def stdout(self):
        return self._out.read_text("utf-8", "replace")

    @property
    def stderr(self):
        return self._err.read_text("utf-8", "replace")

    @property
    def running(self):
        return self.process.poll() is None

    def objects(self):
        """The whole lines of standard output, each read as JSON."""
        return [json.loads(line) for line in self.stdout.split("\n")[:-1]]

    def wait_for(self, text):
        """The line of standard output or error that holds the text, once it is printed."""

        def line():
            running = self.running
            lines = self.stdout.split("\n")[:-1] + self.stderr.split("\n")[:-1]
            found = next((line for line in lines if text in line), None)
            assert found or running, f"it ended without printing {text!r}:\n{self.stderr}"
            return found

        return wait_until(line, repr(text))

    def wait(self):
        """The exit status."""
        return self.process.wait(PATIENCE_S)

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.process.kill()
        self.process.wait()


class ServerProcess(Process):
    """`deadheat-server` on a free loopback port, with its data in the test's home folder unless told otherwise."""

    def __init__(self, *arguments, **options):
        super().__init__(*SERVER, "--port", "0", *arguments, **options)
        try:
            self.url = self.wait_for("listening on ws").rpartition(" ")[2]
        except BaseException:
            self.__exit__()
            raise
        self.port = int(self.url.rpartition(":")[2])

    def fetch(self, target):
        with urllib.request.urlopen(f"http://127.0.0.1:{self.port}{target}", timeout=PATIENCE_S) as response:
            return response.read()

    def get(self, target):
        return json.loads(self.fetch(target))

    def health(self):
        """The status of `/healthz`, and its body."""
        try:
            return 200, self.fetch("/healthz").decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def wait_for_health(self, status, saying=""):
        wait_until(lambda: (found := self.health())[0] == status and saying in found[1], f"{status} {saying}")

    def metric(self, series):
        """The value of `deadheat_SERIES`, with its labels as they are written."""
        lines = self.fetch("/metrics").decode().splitlines()
        return next((float(line.split()[-1]) for line in lines if line.startswith(f"deadheat_{series} ")), None)


def start_client(*arguments, **options):
    return Process(*CLIENT, *arguments, **options)


def run(*command, **options):
    """Run a command to its end."""
    with Process(*command, **options) as process:
        return subprocess.CompletedProcess(command, process.wait(), process.stdout, process.stderr)


def run_client(*arguments, **options):
    return run(*CLIENT, *arguments, **options)


def children_of(pid):
    """The ids of a process's children, on Linux."""
    return [child for child, (_, parent) in _process_table().items() if parent == pid]


def is_alive(pid):
    """On Linux. An orphan that has ended stays in the table where nothing reaps it, as in a container."""
    return _process_table().get(pid, ("Z",))[0] != "Z"


def _process_table():
    table = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            state, parent = (folder / "stat").read_text().rpartition(")")[2].split()[:2]
        except (OSError, ValueError):
            continue
        table[int(folder.name)] = state, int(parent)
    return table
