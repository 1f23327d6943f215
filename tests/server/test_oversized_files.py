"""Files that are small on disk, or sparse, and huge once read, are refused in little memory."""

import gzip
import sys
import zlib

import pytest

from deadheat_protocol.match.replay import MAGIC, MAX_VALUES
from tests.rigs.processes import CLIENT, SERVER, run

pytestmark = pytest.mark.linux

MOST_KB = 256 * 1024
# A process's peak starts from its parent's, so the command is started by a small process and not by pytest.
MEASURED = (
    sys.executable,
    "-c",
    "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(status)",
)


def in_little_memory(*command):
    done = run(*MEASURED, *command)
    assert int(done.stdout.split()[-1]) < MOST_KB
    assert "Traceback" not in done.stderr
    return done


def array_of(item, count):
    return b"\xdd" + count.to_bytes(4, "big") + item * count


@pytest.mark.parametrize(
    ("packed", "cause"),
    [
        pytest.param(lambda: array_of(b"\x90", 16_000_000), "too large", id="16 million empty arrays"),
        pytest.param(
            lambda: array_of(b"\x81\xa0" * 50 + b"\x80", MAX_VALUES // 102), "damaged", id="the dearest that is let in"
        ),
    ],
)
def test_a_replay_of_millions_of_values(tmp_path, packed, cause):
    (tmp_path / "big.dhr").write_bytes(MAGIC + b"\0\1" + zlib.compress(packed(), 1))
    done = in_little_memory(*CLIENT, "replay", tmp_path / "big.dhr", "--verify")
    assert (done.returncode, cause in done.stderr) == (1, True)


def test_a_configuration_with_a_40_kb_dotted_key(tmp_path):
    (tmp_path / "server.toml").write_text("a." * 20_000 + "a = 1")
    done = in_little_memory(*SERVER, "--config", tmp_path / "server.toml")
    assert (done.returncode, "not a configuration file" in done.stderr) == (2, True)


def test_a_backup_of_one_endless_line(tmp_path):
    with gzip.open(tmp_path / "big.gz", "wb", compresslevel=1) as file:
        file.write(b'{"format":"deadheat-backup","version":2}\n{"type":"discounted","matches":[')
        file.writelines([b'"aa",' * 200_000] * 300)
    done = in_little_memory(*SERVER, "admin", "verify", tmp_path / "big.gz")
    assert (done.returncode, "damaged" in done.stderr) == (1, True)


@pytest.mark.parametrize("name", ["profile.json"])
def test_a_2_gb_file_in_a_profile_is_set_aside(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.truncate(2**31)
    opening = "import sys, pathlib, deadheat_client.profile as p; print(*p.Profile(pathlib.Path(sys.argv[1])).notices)"
    assert f"kept as {tmp_path / name}.damaged-1" in in_little_memory(sys.executable, "-c", opening, tmp_path).stdout
