"""`deadheat account`, `admin recover` and the cookie, against a real server on each store."""

import json
import urllib.error
import urllib.request
from urllib.parse import urlencode

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from deadheat_client.cli import main
from deadheat_client.profile import Profile
from deadheat_protocol.features.accounts import cookie_statement
from tests.rigs.processes import SERVER, ServerProcess, run
from tests.rigs.stores import KINDS, store_settings


def post_device(server, key, origin, cookie=""):
    """The status, the player and the cookie of the answer."""
    public = key.public_key().public_bytes_raw()
    form = urlencode({"key": public.hex(), "signature": key.sign(cookie_statement(public)).hex()}).encode()
    url = f"http://127.0.0.1:{server.port}/api/device"
    try:
        with urllib.request.urlopen(urllib.request.Request(url, form, {"Origin": origin, "Cookie": cookie})) as answer:
            return 200, json.load(answer)["player"], answer.headers.get("Set-Cookie", "").partition(";")[0]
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

    with store_settings(kind, tmp_path) as settings, ServerProcess("--store", settings.store) as server:
        ada = account("phone", "--name", "Ada")["id"]
        link = account("phone", "--link")
        laptop = account("laptop", "--use", link["link"])
        assert (laptop["id"], laptop["name"], len(laptop["devices"])) == (ada, "Ada", 2)
        assert "has been used" in account("other", "--use", link["code"])

        own, new_key = f"http://127.0.0.1:{server.port}", Ed25519PrivateKey.generate()
        *_, cookie = post_device(server, Profile(tmp_path / "phone").key, own)
        for foreign in ("http://127.0.0.1:1", "https://other.example", ""):
            assert post_device(server, new_key, foreign, cookie)[0] == 403
        assert post_device(server, new_key, own, cookie)[1] == ada
        assert post_device(server, Ed25519PrivateKey.generate(), own, cookie)[1] is None
        assert "was removed" in account("phone")

        issued = json.loads(run(*SERVER, "admin", "recover", "Ada", "--json", "--store", settings.store).stdout)
        assert "issued a recovery code" in account("laptop")["told"]
        backup = tmp_path / "backup"
        assert run(*SERVER, "admin", "export", backup, "--store", settings.store).returncode == 0
        assert account("phone", "--use", issued["code"].lower())["id"] == ada
        assert len(account("phone", "--remove", Profile(tmp_path / "laptop").player_id)["devices"]) == 2
        assert "was removed" in account("laptop")

        account("phone", "--export", tmp_path / "mine.json")
        assert "Ada" in (tmp_path / "mine.json").read_text()
        written = (tmp_path / "mine.json").read_bytes() + backup.read_bytes() + server.stderr.encode()
        assert not any(secret.encode() in written for secret in (link["code"], issued["code"], cookie.split(".")[1]))
        assert "deleted Ada" in account("phone", "--delete", "--yes")["told"]
        assert "deleted" in account("phone")
        assert account("phone", "--new")["id"] != ada
