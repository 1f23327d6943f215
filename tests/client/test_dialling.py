"""HTTP and the WebSocket reach a server in the same way."""

import asyncio
import socket
import ssl
import sys
from contextlib import ExitStack, asynccontextmanager, suppress

import pytest
import truststore

from deadheat_client.address import Address
from deadheat_client.net import driver
from deadheat_client.net.api import Api, ApiError, reach
from deadheat_client.net.dialling import tls_context
from tests.rigs.sockets import serve

NAME = "play.example.org"


@pytest.fixture(autouse=True)
def hosts(monkeypatch):
    """By name, its loopback addresses. No other name resolves."""
    table, resolve = {"127.0.0.1": ["127.0.0.1"], "127.0.0.2": ["127.0.0.2"]}, socket.getaddrinfo

    def look_up(host, *rest, **options):
        if host not in table:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [found for ip in table[host] for found in resolve(ip, *rest, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return table


async def use_both(address):
    assert (await asyncio.to_thread(Api(address, timeout_s=600).info)).name == "Dead Heat"
    async with driver._dial(address) as websocket:
        await (await websocket.ping())


@asynccontextmanager
async def proxy_to(server):
    """An HTTP proxy whose every tunnel leads to this server. Gives its port, and the requests that it has had."""
    requests = []

    async def carry(reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        requests.append((await reader.readuntil(b"\r\n\r\n")).decode())
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as proxy:
        yield proxy.sockets[0].getsockname()[1], requests


@pytest.mark.linux
async def test_a_host_whose_first_address_is_silent_is_reached_at_its_second(hosts):
    hosts["den.local"] = ["127.0.0.2", "127.0.0.1"]
    async with serve() as server:
        with ExitStack() as stack:
            # A listener whose queue is full answers nobody.
            stack.enter_context(socket.create_server(("127.0.0.2", server.port), backlog=0))
            stack.enter_context(socket.create_connection(("127.0.0.2", server.port)))
            with pytest.raises(TimeoutError):
                socket.create_connection(("127.0.0.2", server.port), 0.1)
            async with asyncio.timeout(60):
                await use_both(Address("den.local", server.port))


@pytest.mark.parametrize(
    ("variables", "credentials"),
    [
        ({"https_proxy": "127.0.0.1:{}"}, None),
        ({"https_proxy": "http://127.0.0.1:{}/", "socks_proxy": "socks5://127.0.0.1:{}"}, None),
        ({"http_proxy": "http://me:p%40ss@127.0.0.1:{}", "all_proxy": "socks5://127.0.0.1:{}"}, "bWU6cEBzcw=="),
    ],
)
async def test_both_go_through_the_same_proxy(variables, credentials, monkeypatch):
    async with serve() as server, proxy_to(server) as (port, requests):
        for name, value in variables.items():
            monkeypatch.setenv(name, value.format(port))
        await use_both(Address(NAME))
    assert [request.split()[:2] for request in requests] == [["CONNECT", f"{NAME}:7457"]] * 2
    assert [f"Basic {credentials}" in request for request in requests] == [credentials is not None] * 2


def test_both_refuse_a_proxy_that_they_cannot_use(monkeypatch):
    monkeypatch.setenv("https_proxy", "socks5://127.0.0.1:1")
    for attempt in (Api(Address(NAME)).info, lambda: driver._dial(Address(NAME))):
        with pytest.raises(ApiError, match=f"not an http:// URL; correct it, or add {NAME} to NO_PROXY"):
            attempt()


@pytest.mark.parametrize("platform", ["darwin", "win32", "linux"])
def test_a_python_without_root_certificates_trusts_the_systems(platform, monkeypatch):
    none = ssl.get_default_verify_paths()._replace(cafile=None, capath=None)
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: none)
    monkeypatch.setattr(sys, "platform", platform)
    context = tls_context()
    assert isinstance(context, truststore.SSLContext)
    assert (context.verify_mode, context.check_hostname) == (ssl.CERT_REQUIRED, True)


@pytest.mark.parametrize("page", ["", "/", "/play", "/rooms/KRMX", "/tv?room=KRMX"])
async def test_any_link_to_a_server_under_a_path_reaches_it(page):
    async with serve(public_url="ws://127.0.0.1:1/heat") as server:
        address = await asyncio.to_thread(reach, f"http://127.0.0.1:{server.port}/heat{page}")
        assert address == Address("127.0.0.1", server.port, path="/heat")
        await use_both(address)
