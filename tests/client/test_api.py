"""The API client against small servers that misbehave. Its work with the real one is tested with the commands."""

import datetime
import json
import socket
import socketserver
import ssl
import threading
import time
from contextlib import ExitStack, suppress

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from deadheat_client.address import Address
from deadheat_client.net.api import Api, ApiError, NotFoundError, UnreachableError, VersionError, reach
from deadheat_client.profile import Profile
from tests.rigs.processes import refusing_port

NAME = "play.example.org"
INFO = {"id": "x", "name": "Den", "protocol": 1, "games": [], "online": 0, "players": [], "addresses": []}
INFO |= {"public": False}


def reply(body, status=200, headers=""):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\n{headers}\r\n".encode() + body


class Stub(socketserver.ThreadingTCPServer):
    """Answers each request with the pieces that `answer` gives."""

    daemon_threads = True

    def __init__(self, answer, tls):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.answer, self.tls, self.requests = answer, tls, []
        self.port = self.server_address[1]
        self.address = Address("127.0.0.1", self.port)

    def finish_request(self, request, _):
        with suppress(OSError), self.tls.wrap_socket(request, server_side=True) if self.tls else request as peer:
            self.requests.append(peer.recv(4096))
            for piece in self.answer():
                peer.sendall(piece)


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(answer, tls=None):
            stub = stack.enter_context(Stub(answer if callable(answer) else lambda: [answer], tls))
            threading.Thread(target=stub.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(stub.shutdown)
            return stub

        yield start


@pytest.fixture
def closed_port():
    with refusing_port() as port:
        yield port


@pytest.fixture
def routes(monkeypatch, closed_port):
    """By a port of the public name: the loopback port that stands for it. Nothing else can be dialled."""
    table, connect, resolve = {}, socket.create_connection, socket.getaddrinfo

    def dial(target, *options):
        host, port = target
        return connect(("127.0.0.1", port if host == "127.0.0.1" else table.get(port, closed_port)), *options)

    def look_up(host, *rest, **options):
        return resolve(host if host == "127.0.0.1" else "127.0.0.2", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket, "create_connection", dial)
    return table


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    subject, day = x509.Name.from_rfc4514_string(f"CN={NAME}"), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(NAME)]), False).sign(key, hashes.SHA256())
    pem, path = serialization.Encoding.PEM, tmp_path / "server.pem"
    path.write_bytes(
        signed.public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return path


@pytest.fixture
def tls(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


def test_a_refused_connection_names_the_port(closed_port):
    with pytest.raises(UnreachableError, match=f"refused the connection on port {closed_port}"):
        reach(f"127.0.0.1:{closed_port}")


@pytest.mark.parametrize(("theirs", "remedy"), [(2, "update Dead Heat"), (0, "ask its owner")])
def test_another_protocol_version_says_who_should_update(serve, theirs, remedy):
    with pytest.raises(VersionError, match=f"version {theirs} .*{remedy}"):
        reach(str(serve(reply({"protocol": theirs})).address))


@pytest.mark.parametrize(
    "answer",
    [
        b"SSH-2.0-OpenSSH\r\n",
        reply(b"<html>router</html>"),
        reply(b"", 404),
        reply(b'{"protocol": 1, "id": "\xff"}'),
        reply(INFO | {"online": "many"}),
        reply(b'{"x":' + b"[" * 100_000),
    ],
    ids=["ssh", "page", "not found", "not utf-8", "wrong type", "nested"],
)
def test_something_else_on_the_port_is_not_taken_for_a_server(serve, answer):
    with pytest.raises(ApiError, match="does not answer as a Dead Heat server"):
        Api(serve(answer).address).info()


def test_a_replay_that_is_cut_short_is_not_returned(serve):
    with pytest.raises(ApiError, match="closed the connection"):
        Api(serve(reply(b"x" * 100)[:-1]).address).replay("abc")


def test_an_endless_answer_is_cut_off(serve):
    def endless():
        yield b"HTTP/1.1 200 OK\r\n\r\n"
        while True:
            yield b" " * 2**16

    with pytest.raises(ApiError, match="more than the 4 MB"):
        Api(serve(endless).address, timeout_s=60).live()


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"], ids=["headers", "body"])
def test_an_answer_that_drips_runs_out_of_time(serve, start):
    def drip():
        yield start
        while True:
            time.sleep(0.01)
            yield b" "

    with pytest.raises(UnreachableError, match="did not answer in time"):
        Api(serve(drip).address, timeout_s=0.2).live()


def test_a_redirect_is_reported_and_not_followed(serve):
    elsewhere = serve(reply(INFO))
    redirecting = serve(reply(b"", 302, f"Location: {elsewhere.address.http_url}/api/server\r\n"))
    with pytest.raises(ApiError, match=f"points to {elsewhere.address.http_url};"):
        Api(redirecting.address).info()
    assert elsewhere.requests == []


def test_a_servers_error_is_shown_short_and_without_control_codes(serve):
    with pytest.raises(NotFoundError, match=r"says: no such\ufffd\[2J\ufffdmatch!{1,200}\Z"):
        Api(serve(reply({"error": "no such\x1b[2J\nmatch" + "!" * 999}, 404)).address).match("abc")


def test_an_id_cannot_choose_the_route(serve):
    stub = serve(reply(b""))
    Api(stub.address).replay("../x?y")
    assert stub.requests[0].startswith(b"GET /api/matches/..%2Fx%3Fy/replay ")


def test_a_proxy_is_used_for_public_servers_and_never_for_local_ones(serve, routes, monkeypatch):
    proxy = serve(reply(b"", 403))
    monkeypatch.setenv("http_proxy", f"http://me:pw@127.0.0.1:{proxy.port}")
    assert Api(serve(reply(INFO)).address).info().name == "Den"
    assert proxy.requests == []
    with pytest.raises(ApiError, match="403"):
        Api(Address(NAME)).info()
    assert proxy.requests[0].startswith(f"CONNECT {NAME}:7457 ".encode())


def test_a_bare_public_name_never_falls_back_once_tls_has_worked(serve, routes, tls, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    routes[7457] = serve(reply(INFO)).port
    assert reach(NAME, Profile()) == Address(NAME, 7457)
    routes[443] = serve(reply(INFO), tls).port
    assert reach(NAME, Profile()) == Address(NAME, 443, secure=True)
    del routes[443]
    with pytest.raises(UnreachableError, match="443"):
        reach(NAME, Profile())
    assert reach(f"ws://{NAME}", Profile()) == Address(NAME, 7457)


def test_a_certificate_must_be_trusted_and_made_out_to_the_host(serve, routes, tls, certificate, monkeypatch):
    routes[443] = serve(reply(INFO), tls).port
    with pytest.raises(ApiError, match=r"certificate .* not trusted \(self.signed"):
        reach(NAME)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with pytest.raises(ApiError, match=r"certificate .* not trusted \(Hostname mismatch"):
        reach("other.example.org")
