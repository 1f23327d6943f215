"""The servers and bots that the client starts.

Each child's standard input is a pipe that only this process holds, and the child ends when it closes.
The system closes it however this process ends, so no child outlives the client.
"""

import os
import secrets
import subprocess
import sys
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO

from deadheat_client.address import Address, parse_address
from deadheat_client.profile import Profile
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr
from deadheat_protocol.names import printable

_COMMANDS = {"deadheat_client": "deadheat", "deadheat_server": "deadheat-server"}
_START_S = 60
_STOP_S = 8
_MAX_SERVER_NAME = 40

# Any other setting, such as DEADHEAT_STORE, is meant for a server that the user runs by hand.
_PASSED_ON = frozenset(["DEADHEAT_MATCH_SECONDS", "DEADHEAT_SEED", "DEADHEAT_NO_DISCOVERY"])


class ChildError(DeadHeatError):
    """A server or a bot that did not start, or that failed."""


class Child:
    """A process that runs until it is stopped or dropped. Any thread may use it."""

    def __init__(
        self, what: str, package: str, arguments: list[str], *, stdout: int = subprocess.DEVNULL, secret: str = ""
    ) -> None:
        self._what = what
        self._stopped = False
        try:
            # Log to a file, since a pipe that nobody reads would fill up and stall the child.
            self._log = tempfile.TemporaryFile()  # noqa: SIM115
            self._process = _spawn([package, *arguments, "--until-stdin-closes"], stdout, self._log, secret)
        except OSError as error:
            raise ChildError(f"cannot start {what}: {error.strerror}; close some programs and try again") from error
        weakref.finalize(self, _release, self._process, self._log)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def check(self) -> None:
        """Raise a `ChildError` with the end of the child's output, if the child has failed."""
        if self._process.poll() and not self._stopped:
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 1000))
            last = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            cause = printable(last.removeprefix("deadheat-server: ").removeprefix("deadheat: "))
            raise ChildError(f"{self._what} stopped: {cause or f'exit status {self._process.returncode}'}")

    def stop(self, *, wait: bool = True) -> None:
        """Ask the child to end, and kill it if it does not."""
        self._stopped = True
        assert self._process.stdin is not None
        self._process.stdin.close()
        if wait:
            self._reap()
        else:
            threading.Thread(target=self._reap, daemon=True).start()

    def _reap(self) -> None:
        try:
            self._process.wait(_STOP_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class ServerChild(Child):
    def __init__(self, arguments: list[str], moderator_secret: str = "") -> None:
        super().__init__("the server", "deadheat_server", arguments, stdout=subprocess.PIPE, secret=moderator_secret)
        self.moderator_secret = moderator_secret
        self._first_line = ""
        self._reader = threading.Thread(target=self._read_first_line, daemon=True)
        self._reader.start()

    def wait_ready(self) -> Address:
        """Block until the server listens, and give the address at which this computer reaches it."""
        self._reader.join(_START_S)
        if self._first_line.startswith("listening on "):
            return Address("127.0.0.1", parse_address(self._first_line).port)
        self._reap()
        self.check()
        raise ChildError(tr("the server was stopped before it was ready"))

    def _read_first_line(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            self._first_line = output.readline().decode(errors="replace")


def start_private_server(match_seconds: int = 0) -> ServerChild:
    """A server that only this computer can reach, and that keeps nothing."""
    return ServerChild(["--port=0", "--temporary", *_options(match_seconds=match_seconds or None)])


def start_lan_server(profile: Profile, name: str) -> ServerChild:
    """An announced server on the first free port from the default, with its rankings in the profile."""
    options = _options(name=name[:_MAX_SERVER_NAME], data_dir=profile.folder / "server")
    return ServerChild(["--lan", "--next-free-port", *options], secrets.token_urlsafe(24))


def start_bot(
    address: Address,
    game: str,
    *,
    skill: str = "medium",
    room: str | None = None,
    matches: int = 0,
    name: str | None = None,
    lag_ms: int = 0,
) -> Child:
    """A bot with an identity of its own that is not kept, so any number can share a name."""
    options = _options(game=game, skill=skill, room=room, matches=matches, name=name, lag=lag_ms)
    return Child("the bot", "deadheat_client", ["bot", address.ws_url, "--guest", *options])


def _options(**values: object) -> list[str]:
    # Join each flag to its value with "=", so that a name that starts with a hyphen is not taken for a flag.
    return [f"--{key.replace('_', '-')}={value}" for key, value in values.items() if value is not None]


def _program(package: str) -> list[str]:
    if getattr(sys, "frozen", False):
        # The download has no Python, and each command is a program beside this one.
        return [str(Path(sys.executable).with_stem(_COMMANDS[package]))]
    # -P keeps a stray module in the working folder from being imported.
    return [sys.executable, "-P", "-m", package]


def _spawn(command: list[str], stdout: int, log: IO[bytes], secret: str) -> subprocess.Popen[bytes]:
    environment = {key: value for key, value in os.environ.items() if key in _PASSED_ON or key[:9] != "DEADHEAT_"}
    if secret:
        # Pass the secret in the environment, since every user of the computer can read a flag.
        environment["DEADHEAT_MODERATOR_SECRET"] = secret
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        [*_program(command[0]), *command[1:]],
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=log,
        env=environment | {"PYTHONIOENCODING": "utf-8"},
        # Ctrl-C reaches the client alone, which then stops its children in order.
        start_new_session=True,
        creationflags=flags,
    )


def _release(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    log.close()
    if process.stdin:
        with suppress(OSError):
            process.stdin.close()
