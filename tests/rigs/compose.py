"""The services of docker-compose.yml as plain processes on loopback, behind Caddy on the committed Caddyfile."""

import http.client
import json
import re
import shutil
import ssl
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import pytest

from tests.rigs.processes import PATIENCE_S, Process, ServerProcess, start_client, wait_until
from tests.rigs.redis import RedisServer, free_port

ROOT = Path(__file__).parents[2]
COMPOSE = (ROOT / "docker-compose.yml").read_text("utf-8")
_SERVICE = re.compile(r"^  (\w+):\n(?:    .*\n)*? +DEADHEAT_ROLE: (\w+)\n +DEADHEAT_PUBLIC_URL: (\S+)$", re.MULTILINE)


class Deployment:
    def __init__(self, stack, folder, flags):
        self._stack, self._folder, self._flags = stack, folder, flags
        self.redis = stack.enter_context(RedisServer(folder / "redis"))
        self._https_port, self._ports = free_port(), {}
        self.url = f"wss://localhost:{self._https_port}"
        self.servers = {}
        for service, _, _ in _SERVICE.findall(COMPOSE):
            self.start(service)
        self._start_caddy()

    def start(self, service):
        role, url = next(rest for name, *rest in _SERVICE.findall(COMPOSE) if name == service)
        environment = {
            "DEADHEAT_ROLE": role,
            "DEADHEAT_PUBLIC_URL": url.replace("${DEADHEAT_DOMAIN:-localhost}", f"localhost:{self._https_port}"),
            "DEADHEAT_STORE": self.redis.url,
            "DEADHEAT_TRUSTED_PROXY": "127.0.0.1",
            "DEADHEAT_DATA_DIR": self._folder / service,
        }
        server = ServerProcess("--port", self._ports.get(service, 0), *self._flags, env=environment)
        self.servers[service], self._ports[service] = self._stack.enter_context(server), server.port

    def client(self, *arguments, trusting=True):
        environment = {"SSL_CERT_FILE": self.root_certificate if trusting else None}
        return self._stack.enter_context(start_client(*arguments, env=environment))

    def fetch(self, target, source="127.0.0.1", headers=None):
        """The status and body, through Caddy, as asked for from one of the loopback addresses."""
        trust = ssl.create_default_context(cafile=self.root_certificate)
        options = {"timeout": PATIENCE_S, "source_address": (source, 0), "context": trust}
        with closing(http.client.HTTPSConnection("localhost", self._https_port, **options)) as connection:
            connection.request("GET", target, headers=headers or {})
            response = connection.getresponse()
            return response.status, response.read()

    def get(self, target):
        status, body = self.fetch(target)
        assert status == 200, body
        return json.loads(body)

    def gauge(self, service, name):
        return float(re.search(rf"^deadheat_{name} (\S+)", self.servers[service].fetch("/metrics").decode(), re.M)[1])

    def _start_caddy(self):
        home = self._folder / "caddy"
        environment = {f"CADDY_{service.upper()}": f"127.0.0.1:{port}" for service, port in self._ports.items()}
        environment |= {"CADDY_BIND": "127.0.0.1", "CADDY_HTTP_PORT": free_port(), "CADDY_HTTPS_PORT": self._https_port}
        # For localhost Caddy is its own authority, and asks no other.
        environment |= {"DEADHEAT_DOMAIN": "localhost", "XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home}
        caddy = self._stack.enter_context(Process("caddy", "run", "--config", ROOT / "Caddyfile", env=environment))
        caddy.wait_for("certificate obtained successfully")
        self.root_certificate = home / "caddy/pki/authorities/local/root.crt"
        wait_until(self._is_healthy, "the lobby to be healthy through Caddy")

    def _is_healthy(self):
        with suppress(OSError):
            return self.fetch("/healthz")[0] == 200
        return False


@contextmanager
def deployed(folder, *flags):
    if shutil.which("caddy") is None:
        pytest.skip("needs caddy (apt install caddy)")
    with ExitStack() as stack:
        yield Deployment(stack, folder, flags)
