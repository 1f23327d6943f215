"""Makes `.venv` from the pinned versions, for `run` and `test`.

It uses only the standard library, and syntax that an old Python can read far enough to be told that it is too old.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")

_OLDEST_PYTHON = (3, 11)
_MADE_FOR = VENV / "made-for"


def tell(text):
    """On standard error, so that a command's JSON stays clean."""
    print(f"==> {text}", file=sys.stderr, flush=True)


def prepare(*groups):
    """Have the project and these files of `requirements/` installed. It is instant when they are."""
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit(f"Dead Heat needs Python 3.11 or newer, and this is {sys.version.split()[0]}; run it with a newer one")
    files = [ROOT / "requirements" / f"{group}.txt" for group in ("build", *groups)]
    if not _outdated(files):
        return
    try:
        with _one_at_a_time():
            if not _works():
                _create()
            missing = _outdated(files)
            if missing:
                _install(missing)
    except OSError as error:
        sys.exit(f"cannot make {VENV}: {error.strerror}; move Dead Heat to a folder that you can write to")
    except KeyboardInterrupt:
        sys.exit("interrupted; run it again to go on from here")


def bundle_browser():
    """Build the browser client if its sources have changed. The rest works without it, so a failure is tried once."""
    sys.path.append(str(ROOT))
    from bundler.bundle import is_fresh, sources_digest  # noqa: PLC0415

    failed_for = VENV / "bundle-failed"
    if os.environ.get("DEADHEAT_NO_BUNDLE") or is_fresh() or _read(failed_for) == sources_digest():
        return
    tell("building the browser client; the first time takes a minute")
    try:
        if subprocess.call([PYTHON, ROOT / "scripts" / "bundle"], stdin=subprocess.DEVNULL, stdout=sys.stderr):
            failed_for.write_text(sources_digest())
    except KeyboardInterrupt:
        sys.exit("interrupted; run it again to go on from here")


def become(*command):
    """Run a command in place of this script."""
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process. The command gets Ctrl-C too, and decides what it means.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def _outdated(files):
    return [file for file in files if not PYTHON.exists() or _read(_receipt(file)) != _fingerprint(file)]


def _receipt(file):
    return VENV / f"installed-{file.stem}"


def _fingerprint(file):
    return hashlib.sha256(os.fsencode(ROOT) + file.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()


def _read(path):
    return path.read_text("utf-8", "replace") if path.is_file() else None


def _works():
    """False for an environment that is half made, that was moved, or whose Python is gone."""
    if _read(_MADE_FOR) not in {None, ascii(str(ROOT))}:
        return False
    probe = f"import pip._internal.cli.main, sys; assert sys.version_info >= {_OLDEST_PYTHON}"
    probe += "; assert sys.prefix != sys.base_prefix"
    try:
        return subprocess.run([PYTHON, "-c", probe], capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def _create():
    tell(f"making a virtual environment in {VENV}")
    shutil.rmtree(VENV, ignore_errors=True)
    # A script that was started from the old environment has just lost its interpreter.
    python = getattr(sys, "_base_executable", sys.executable)
    _step([python, "-m", "venv", VENV], "cannot make a virtual environment; on Debian or Ubuntu, install python3-venv")


def _install(files):
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    unfinished = VENV / "installing"
    # pip takes a package that it was killed in the middle of for an installed one.
    again = ["--ignore-installed"] if unfinished.exists() else []
    _MADE_FOR.write_text(ascii(str(ROOT)))
    unfinished.touch()
    tell(f"installing the pinned {', '.join(file.stem for file in files)} packages; the first time takes a minute")
    options = [word for file in files for word in ("-r", file)]
    _step([*pip, *again, *options], "pip could not install the packages; check your connection and run it again")
    tell("installing Dead Heat")
    _step([*pip, "--no-build-isolation", "--editable", ROOT], "pip could not install Dead Heat; see its message above")
    unfinished.unlink()
    for file in files:
        _receipt(file).write_text(_fingerprint(file))


def _step(command, failure):
    # pip would hide what the bundler says, so that runs as a step of its own.
    environment = {**os.environ, "DEADHEAT_NO_BUNDLE": "1"}
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment):
        sys.exit(failure)


@contextmanager
def _one_at_a_time():
    """Two terminals may start a fresh clone together. The system drops the lock if this process dies."""
    with (ROOT / ".venv.lock").open("a") as file:
        if os.name == "nt":
            import msvcrt  # noqa: PLC0415

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
                except OSError:
                    tell("waiting for another installation to finish")
        else:
            import fcntl  # noqa: PLC0415

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                tell("waiting for another installation to finish")
                fcntl.flock(file, fcntl.LOCK_EX)
        yield
