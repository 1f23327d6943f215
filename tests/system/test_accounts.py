"""`deadheat account`, `admin recover` and the cookie, against a real server on each store, and in a cluster."""

import asyncio
import gzip
import json
import signal
import urllib.error
import urllib.request
from urllib.parse import urlencode

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from deadheat_client.cli import main
from deadheat_client.profile import Profile
from deadheat_protocol.features.accounts import (
    AccountView,
    MakeCode,
    NewAccountCode,
    RemoveDevice,
    ShowAccount,
    Switched,
    UseCode,
    cookie_statement,
)
from deadheat_protocol.features.personal_data import DeleteAccount
from deadheat_protocol.wire import messages
from deadheat_server.cli import main as server_main
from deadheat_server.records import DELETED_NAME
from tests.rigs.cluster import on_redis
from tests.rigs.processes import ServerProcess, wait_until
from tests.rigs.sockets import dial, new_identity
from tests.rigs.stores import KINDS, store_settings


def post_device(server, key, origin, cookie=""):
    """The status, the player and the `Set-Cookie` of the answer."""
    public = key.public_key().public_bytes_raw()
    form = urlencode({"key": public.hex(), "signature": key.sign(cookie_statement(public)).hex()}).encode()
    url, cookie = f"http://127.0.0.1:{server.port}/api/device", cookie.partition(";")[0]
    try:
        with urllib.request.urlopen(urllib.request.Request(url, form, {"Origin": origin, "Cookie": cookie})) as answer:
            return 200, json.load(answer)["player"], answer.headers.get("Set-Cookie", "")
    except urllib.error.HTTPError as error:
        with error:
            return error.code, None, ""


@pytest.mark.parametrize("kind", KINDS)
def test_player_is_linked_recovered_exported_and_deleted(kind, tmp_path, capsys):
    def account(device, *options):
        capsys.readouterr()
        status = main(["account", server.url, "--json", "--profile", str(tmp_path / device), *map(str, options)])
        out, err = capsys.readouterr()
        return err if status else json.loads(out or "{}") | {"told": err}

    def admin(*arguments):
        capsys.readouterr()
        assert server_main(["admin", *map(str, arguments), "--store", settings.store]) == 0
        return capsys.readouterr().out

    def backup():
        admin("export", tmp_path / "backup.gz")
        return gzip.decompress((tmp_path / "backup.gz").read_bytes())

    with store_settings(kind, tmp_path) as settings, ServerProcess("--store", settings.store) as server:
        ada = account("phone", "--name", "Ada")["id"]
        account("laptop", "--name", "Ada")
        link = account("phone", "--link")
        laptop = account("laptop", "--use", link["link"])
        assert (laptop["id"], laptop["name"], len(laptop["devices"])) == (ada, "Ada", 2)
        # The player that the laptop was until then must not stay behind as a namesake, with Ada's address.
        wait_until(lambda: len(server.get("/api/players?search=Ada")["players"]) == 1, "the namesake to go")
        assert admin("players").count("127.0.0.1") == 1
        assert "has been used" in account("other", "--use", link["code"])

        own, new_key = f"http://127.0.0.1:{server.port}", Ed25519PrivateKey.generate()
        *_, cookie = post_device(server, Profile(tmp_path / "phone").key, own)
        for foreign in ("http://127.0.0.1:1", "https://other.example", ""):
            assert post_device(server, new_key, foreign, cookie)[0] == 403
        assert post_device(server, new_key, own, cookie)[1] == ada
        assert post_device(server, Ed25519PrivateKey.generate(), own, cookie)[1] is None
        assert "was removed" in account("phone")

        admin("moderator", "Ada")
        plain = post_device(server, new_key, own)[2]
        own_https = own.replace("http", "https")
        for origin, sent in ((own, plain), (own_https, plain), (own_https, plain.replace(".", ".secure.", 1))):
            assert post_device(server, Ed25519PrivateKey.generate(), origin, sent)[1] is None
        secure = post_device(server, new_key, own_https)[2]
        assert (plain.endswith("SameSite=Strict"), secure.endswith("SameSite=Strict; Secure")) == (True, True)
        assert post_device(server, Ed25519PrivateKey.generate(), own_https, secure)[1] == ada

        issued = json.loads(admin("recover", "Ada", "--json"))
        assert "issued a recovery code" in account("laptop")["told"]
        backed_up = backup()
        assert account("phone", "--use", issued["code"].lower())["id"] == ada
        assert len(account("phone", "--remove", Profile(tmp_path / "laptop").player_id)["devices"]) == 2
        assert "was removed" in account("laptop")

        account("phone", "--export", tmp_path / "mine.json")
        assert "Ada" in (tmp_path / "mine.json").read_text()
        written = (tmp_path / "mine.json").read_bytes() + backed_up + server.stderr.encode()
        secrets = link["code"], issued["code"], cookie.partition(";")[0].split(".")[1]
        assert not any(secret.encode() in written for secret in secrets)
        assert "deleted Ada" in account("phone", "--delete", "--yes")["told"]
        assert "deleted" in account("phone")
        assert b'"Ada"' not in backup()
        wait_until(lambda: "--new" in account("phone"), "the key to be retired")
        assert account("phone", "--new")["id"] != ada


async def ask(lobby, identity, request=None, answer=None):
    """Log in, and give the welcome, or else the answer to a request. A refusal gives its code."""
    async with dial(lobby) as wire:
        reply = await wire.log_in(identity)
        if request:
            await wire.send(request)
            reply = await wire.next(answer | messages.Error)
    return reply.code if isinstance(reply, messages.Error) else reply


@pytest.mark.linux
async def test_code_works_once_across_a_takeover_and_the_new_lobby_removes_and_deletes(tmp_path):
    ada, early, late = (replace(new_identity(name), keep_name=True) for name in ("Ada", "early", "late"))
    async with on_redis(tmp_path) as cluster:
        first = await cluster.start("lobby")
        standby = await cluster.start("lobby")
        use = UseCode((await ask(first, ada, MakeCode("link"), NewAccountCode)).code)
        async with dial(first) as wire:
            await wire.log_in(early)
            # The paused lobby has one racer's request, and wakes just as its successor gets the other's.
            first.signal(signal.SIGSTOP)
            await wire.send(use)
            await asyncio.to_thread(wait_until, lambda: standby.metric("lobby_leading"), "the takeover")
            racing = asyncio.create_task(ask(standby, late, use, Switched))
            first.signal(signal.SIGCONT)
            assert (await wire.refusal(), await racing) == ("shutdown", Switched(ada.id))
        assert await ask(standby, early, use, Switched) == "wrong_code"
        assert [(await ask(standby, each)).you.id for each in (early, late)] == [early.id, ada.id]
        assert [each.id for each in (await ask(standby, ada, ShowAccount(), AccountView)).devices] == [ada.id, late.id]

        assert len((await ask(standby, late, RemoveDevice(ada.id), AccountView)).devices) == 1
        assert await ask(standby, ada) == "key_retired"
        assert await ask(standby, late, DeleteAccount(), Switched) == "account_deleted"
        assert await ask(standby, late) in {"account_deleted", "key_retired"}
        assert standby.get(f"/api/players/{ada.id}")["name"] == DELETED_NAME
