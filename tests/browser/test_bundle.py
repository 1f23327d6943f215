"""Building the browser's bundle into a wheel."""

import gzip
import hashlib
import json
import sys
from zipfile import ZipFile

import pytest

from tests.rigs.bundle import ROOT, USERS_ENVIRONMENT, build_bundle, copy_of_source
from tests.rigs.processes import refusing_port, run

pytestmark = pytest.mark.linux

IN_WHEEL = "deadheat_server/web/bundle/"


def wheel_of(source, folder, **environment):
    command = sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder
    built = run(*command, cwd=source, env=USERS_ENVIRONMENT | environment)
    assert built.returncode == 0, built.stderr
    return ZipFile(next(folder.glob("*.whl"))), built.stderr


def test_a_wheel_holds_the_bundle_with_each_file_named_by_its_content(tmp_path):
    build_bundle()
    wheel, _ = wheel_of(ROOT, tmp_path)
    files = json.loads(wheel.read(f"{IN_WHEEL}manifest.json"))["files"]
    assert {"app.js", "app.css", "pyodide.wasm", "packages.bin"} <= set(files)
    for name in files.values():
        content = gzip.decompress(wheel.read(f"{IN_WHEEL}{name}.gz"))
        assert hashlib.sha256(content).hexdigest().startswith(name.split(".")[1])
    assert sum(name.startswith(IN_WHEEL) for name in wheel.namelist()) == 2 * len(files) + 1
    assert not [name for name in wheel.namelist() if name.endswith(".ts")]


def test_without_a_network_the_rest_is_still_built_and_the_build_says_what_is_missing(tmp_path):
    with refusing_port() as port:
        nowhere = f"http://127.0.0.1:{port}"
        offline = {"npm_config_registry": nowhere, "npm_config_cache": tmp_path / "npm", "PIP_INDEX_URL": nowhere}
        offline |= {"XDG_CACHE_HOME": tmp_path / "cache", "PIP_EXTRA_INDEX_URL": nowhere}
        wheel, said = wheel_of(copy_of_source(tmp_path / "source"), tmp_path / "dist", **offline)
    assert "deadheat_server/server.py" in wheel.namelist()
    assert not [name for name in wheel.namelist() if name.startswith(IN_WHEEL)]
    assert "could not fetch" in said
    assert "python scripts/bundle" in said


def test_every_javascript_package_is_pinned_by_its_hash_and_by_no_registry():
    _, *packages = json.loads((ROOT / "package-lock.json").read_bytes())["packages"].values()
    assert packages
    assert [package for package in packages if "resolved" in package or "integrity" not in package] == []
