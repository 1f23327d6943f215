"""A LAN of network namespaces on a bridge. Nothing in it can reach, or be reached from, the real network."""

import os
import secrets
import shutil
import subprocess
import sys

import pytest

from tests.rigs.processes import Process, run


def _ip(*words):
    subprocess.run(["ip", *words], check=True, capture_output=True)


class Computer:
    """One namespace. Discovery is switched on in the commands that it runs."""

    def __init__(self, namespace):
        self.namespace = namespace
        self.address = None

    def ip(self, line):
        _ip("-n", self.namespace, *line.split())

    def start(self, *command, env=None, **options):
        return Process("ip", "netns", "exec", self.namespace, *command, env=self._env(env), **options)

    def run(self, *command, env=None):
        return run("ip", "netns", "exec", self.namespace, *command, env=self._env(env))

    def add_dead_end_adapter(self, name, address):
        """An adapter such as a VPN's, whose address nobody on the LAN can reach."""
        self.ip(f"link add {name} type veth peer name {name}-end")
        self.ip(f"address add {address}/24 dev {name}")
        self.ip(f"link set {name} up")
        self.ip(f"link set {name}-end up")

    def _env(self, env):
        return {"DEADHEAT_NO_DISCOVERY": None} | (env or {})


class Lan:
    def __init__(self):
        self._prefix = f"deadheat-{secrets.token_hex(4)}"
        self._namespaces = []

    def __enter__(self):
        if sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("ip"):
            pytest.skip("needs network namespaces: run as root on Linux, after: apt install iproute2")
        try:
            self._switch = self.computer(plugged_in=False)
        except subprocess.CalledProcessError as error:
            pytest.skip(f"cannot make a network namespace; a container needs --privileged ({error.stderr!r})")
        self._switch.ip("link add lan type bridge mcast_snooping 0")
        self._switch.ip("link set lan up")
        return self

    def __exit__(self, *_):
        for namespace in self._namespaces:
            _ip("netns", "delete", namespace)

    def computer(self, *, plugged_in=True):
        computer = Computer(f"{self._prefix}-{len(self._namespaces)}")
        _ip("netns", "add", computer.namespace)
        self._namespaces.append(computer.namespace)
        computer.ip("link set lo up")
        if plugged_in:
            self.plug_in(computer)
        return computer

    def plug_in(self, computer):
        number = self._namespaces.index(computer.namespace)
        computer.address = f"10.77.0.{number}"
        self._switch.ip(f"link add port{number} type veth peer name eth0 netns {computer.namespace}")
        self._switch.ip(f"link set port{number} master lan up")
        computer.ip(f"address add {computer.address}/24 dev eth0")
        computer.ip("link set eth0 up")
        # To a router that is not there, so that a wrong address gives silence and not a quick refusal.
        computer.ip("route add default via 10.77.0.254")
