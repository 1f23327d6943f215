"""A server under a path of another site, behind nginx on the committed file, which also rewrites the Host header."""

import shutil
import socket
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.rigs.processes import Process, ServerProcess, wait_until
from tests.rigs.redis import free_port

SNIPPET = Path(__file__).parents[2] / "deploy/nginx-path.conf"


@contextmanager
def under_a_path(folder, *flags):
    """Gives the URL of its home page, without the final slash."""
    if shutil.which("nginx") is None:
        pytest.skip("needs nginx (apt install nginx-light)")
    port = free_port()
    url = f"http://127.0.0.1:{port}/heat"
    with ServerProcess("--public-url", url, "--trusted-proxy", "127.0.0.1", *flags) as server:
        site = SNIPPET.read_text("utf-8").replace(":7457", f":{server.port}")
        folders = "".join(f"{use}_temp_path {folder};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {folders}"
        (folder / "nginx.conf").write_text(f"{main} server {{ listen 127.0.0.1:{port};\n{site} }} }}")
        with Process("nginx", "-e", "stderr", "-c", folder / "nginx.conf"):
            wait_until(lambda: _listens(port), "nginx to listen")
            yield url


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
