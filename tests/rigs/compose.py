"""The services of docker-compose.yml as plain processes on loopback, behind Caddy or nginx on the committed files."""

import http.client
import json
import re
import shutil
import ssl
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import pytest

from tests.rigs.processes import PATIENCE_S, Process, ServerProcess, run, start_client, wait_until
from tests.rigs.redis import RedisServer, free_port

ROOT = Path(__file__).parents[2]
COMPOSE = (ROOT / "docker-compose.yml").read_text("utf-8")
_SERVICE = re.compile(r"^  (\w+):\n(?:    .*\n)*? +DEADHEAT_ROLE: (\w+)\n +DEADHEAT_PUBLIC_URL: (\S+)$", re.MULTILINE)


def environment_in(block, dotenv):
    """The variables of the block that opens with this line, filled in from `.env` as Compose would."""
    lines = re.search(rf"{block}\n((?: +(?:#|[A-Z0-9_]+:) .*\n)+)", COMPOSE)[1]
    filled = re.sub(r"\$\{(\w+):-(.*?)\}", lambda found: str(dotenv.get(found[1], found[2])), lines)
    return {name: value.strip() for name, value in re.findall(r"^ +(\w+): (.*)$", filled, re.MULTILINE)}


class Deployment:
    def __init__(self, stack, folder, flags, proxy, dotenv):
        self._stack, self._folder, self._flags = stack, folder, flags
        self.redis = stack.enter_context(RedisServer(folder / "redis"))
        self._dotenv = {"DEADHEAT_STORE": self.redis.url} | dotenv
        self._https_port, self._ports = free_port(), {}
        self.url = f"wss://localhost:{self._https_port}"
        self.servers = {}
        for service, _, _ in _SERVICE.findall(COMPOSE):
            self.start(service)
        self._start_caddy() if proxy == "caddy" else self._start_nginx()
        wait_until(self._is_healthy, "the lobby to be healthy through the proxy")

    def start(self, service):
        role, url = next(rest for name, *rest in _SERVICE.findall(COMPOSE) if name == service)
        environment = environment_in("x-settings: &settings", self._dotenv)
        environment |= {
            "DEADHEAT_ROLE": role,
            "DEADHEAT_PUBLIC_URL": url.replace("${DEADHEAT_DOMAIN:-localhost}", f"localhost:{self._https_port}"),
            "DEADHEAT_HOST": "127.0.0.1",
            "DEADHEAT_TRUSTED_PROXY": environment["DEADHEAT_TRUSTED_PROXY"].replace("172.28.57.2", "127.0.0.1"),
            "DEADHEAT_DATA_DIR": self._folder / service,
        }
        server = ServerProcess("--port", self._ports.get(service, 0), *self._flags, env=environment)
        self.servers[service], self._ports[service] = self._stack.enter_context(server), server.port

    def client(self, *arguments, trusting=True):
        environment = {"SSL_CERT_FILE": self.root_certificate if trusting else None}
        return self._stack.enter_context(start_client(*arguments, env=environment))

    def fetch(self, target, source="127.0.0.1", headers=None):
        """The status and body, through the proxy, as asked for from one of the loopback addresses."""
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
        return self.servers[service].metric(name)

    def _start_caddy(self):
        home = self._folder / "caddy"
        environment = environment_in("image: caddy.*\n +environment:", self._dotenv)
        environment |= {f"CADDY_{service.upper()}": f"127.0.0.1:{port}" for service, port in self._ports.items()}
        environment |= {"CADDY_BIND": "127.0.0.1", "CADDY_HTTP_PORT": free_port(), "CADDY_HTTPS_PORT": self._https_port}
        # For localhost Caddy is its own authority, and asks no other.
        environment |= {"DEADHEAT_DOMAIN": "localhost", "XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home}
        caddy = self._stack.enter_context(Process("caddy", "run", "--config", ROOT / "Caddyfile", env=environment))
        caddy.wait_for("certificate obtained successfully")
        self.root_certificate = home / "caddy/pki/authorities/local/root.crt"

    def _start_nginx(self):
        """On the committed file, with only what it tells an operator to change."""
        home = self._folder / "nginx"
        home.mkdir()
        self.root_certificate = home / "fullchain.pem"
        subject = "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"
        files = "-keyout", home / "privkey.pem", "-out", self.root_certificate
        assert run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files).returncode == 0
        site = (ROOT / "deploy/nginx.conf").read_text("utf-8")
        site = site.replace("/etc/letsencrypt/live/play.example.org", str(home))
        site = site.replace("listen 443", f"listen 127.0.0.1:{self._https_port}")
        for usual, port in zip((7457, 7458, 7461, 7462), self._ports.values(), strict=True):
            site = site.replace(f":{usual}", f":{port}")
        folders = "".join(f"{use}_temp_path {home};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = f"daemon off; master_process off; pid {home}/pid; events {{}} http {{ access_log off; {folders}\n"
        (home / "nginx.conf").write_text(main + site + "}")
        self._stack.enter_context(Process("nginx", "-e", "stderr", "-c", home / "nginx.conf"))

    def _is_healthy(self):
        with suppress(OSError):
            return self.fetch("/healthz")[0] == 200
        return False


@contextmanager
def deployed(folder, *flags, proxy="caddy", **dotenv):
    if shutil.which(proxy) is None:
        pytest.skip(f"needs {proxy} (apt install {proxy})")
    with ExitStack() as stack:
        yield Deployment(stack, folder, flags, proxy, dotenv)
