"""Runs inside Pyodide. Compiles our Python and the standard library, and keeps only what the page imports."""

import marshal
import pkgutil
import sys
from collections.abc import Iterable
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType
from zipfile import ZipFile, ZipInfo

_ROOTS = ("/source/protocol", "/source/client", "/packages")
_STDLIB = f"/lib/python{sys.version_info.major}{sys.version_info.minor}.zip"
_IMPORTED_LATE = (
    "segno",
    "encodings.ascii",
    "encodings.cp437",
    "encodings.idna",
    "encodings.latin_1",
    "_strptime",
    "traceback",
)
"""Modules that are imported only when they come to be needed."""
_STAND_INS = {
    # Pyodide starts an event loop that we never use. With its imports, asyncio would be a quarter of the library.
    "asyncio/__init__.py": b"def get_event_loop(): raise NotImplementedError('this bundle has no asyncio')",
    # A snapshot expects the JavaScript objects that the real module takes.
    "pyodide/webloop.py": b"from pyodide_js._api import scheduleCallback\ndef _initialize_event_loop(): pass",
    # segno imports this by way of xml.sax, and never uses it. It would bring HTTP, e-mail and sockets with it.
    "urllib/request.py": b"",
}


def compile_stdlib() -> None:
    with ZipFile(_STDLIB) as stock:
        sources = {name: stock.read(name) for name in stock.namelist() if name.endswith(".py")} | _STAND_INS
    # Pyodide reads its own docstrings as it starts. The others are only weight.
    levels = {name: 0 if name.startswith(("pyodide/", "_pyodide/")) else 2 for name in sources}
    compiled = {name: compile(source, name, "exec", optimize=levels[name]) for name, source in sources.items()}
    _write_zip("/output/stdlib.zip", ((f"{name}c", _bytecode(code)) for name, code in compiled.items()))


def pack() -> None:
    sys.path.extend(_ROOTS)
    browser = import_module("deadheat_client.browser")
    for found in pkgutil.walk_packages(browser.__path__, f"{browser.__name__}."):
        import_module(found.name)
    at_start = [name for name, each in sys.modules.items() if (getattr(each, "__file__", "") or "").startswith(_STDLIB)]
    warm_up = Path(__file__).with_name("warm_up.py").read_text() + "".join(
        f"import {name}\n" for name in sorted(at_start)
    )
    for name in _IMPORTED_LATE:
        import_module(name)
    files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    with ZipFile(_STDLIB) as whole:
        used = [name for name in whole.namelist() if f"{_STDLIB}/{name}" in files]
        first = "_warm_up.pyc", _bytecode(compile(warm_up, "_warm_up.py", "exec", optimize=2))
        _write_zip("/output/stdlib.zip", [first, *((name, whole.read(name)) for name in used)])
    ours = [(root, Path(file)) for file in files for root in _ROOTS if file.startswith(f"{root}/")]
    _write_zip("/output/packages.zip", (_entry(file.relative_to(root).as_posix(), file) for root, file in ours))


def _entry(name: str, file: Path) -> tuple[str, bytes]:
    if file.suffix != ".py":
        return name, file.read_bytes()
    return f"{name}c", _bytecode(compile(file.read_bytes(), name, "exec", optimize=2))


def _bytecode(code: CodeType) -> bytes:
    """A .pyc file with no time in it, so that the same source gives the same bundle."""
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _write_zip(path: str, entries: Iterable[tuple[str, bytes]]) -> None:
    """Uncompressed: gzip does better on the whole file, and the browser inflates that off the main thread."""
    with ZipFile(path, "w") as archive:
        for name, content in sorted(entries):
            archive.writestr(ZipInfo(name), content)


STEPS = {"compile-stdlib": compile_stdlib, "pack": pack}
