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
_PYC_HEADER = 16
_IMPORTED_LATE = (
    "encodings.ascii",
    "encodings.idna",
    "encodings.latin_1",
    "_strptime",
    "traceback",
)
"""Modules that are imported only when they come to be needed."""
_BEFORE_THE_IMPORTER = "encodings", "encodings.aliases", "encodings.utf_8"
# A snapshot expects the JavaScript objects that the real modules take from `pyodide_js`.
_STAND_INS = {
    # Pyodide starts an event loop that we never use. With its imports, asyncio would be a quarter of the library.
    "asyncio/__init__.py": b"def get_event_loop(): raise NotImplementedError('this bundle has no asyncio')",
    "pyodide/webloop.py": b"from pyodide_js._api import scheduleCallback\ndef _initialize_event_loop(): pass",
    # No package is ever installed in the page. The real module would bring archives and temporary files with it.
    "pyodide/_package_loader.py": (
        b"from collections import UserString\n"
        b"from pyodide_js import loadedPackages\n"
        b"SITE_PACKAGES = DSO_DIR = UserString('/packages')\n"
        b"def init_loaded_packages(): pass"
    ),
    # Pyodide would work out a signature for each of its functions as it starts, only for their help texts.
    "_pyodide/docstring.py": b"def get_cmeth_docstring(function): return ''\ndef dedent_docstring(text): return ''",
    # A traceback in a browser's console has no colours, and the real themes take as long to make as ten modules.
    "_colorize.py": (
        b"class _Plain(str):\n    def __getattr__(self, name): return self\n"
        b"def get_theme(**options): return _Plain()\n"
        b"def can_colorize(**options): return False"
    ),
    # segno imports this by way of xml.sax, and never uses it. It would bring HTTP, e-mail and sockets with it.
    "urllib/request.py": b"",
}


def compile_stdlib() -> None:
    with ZipFile(_STDLIB) as stock:
        sources = {name: stock.read(name) for name in stock.namelist() if name.endswith(".py")} | _STAND_INS
    compiled = {name: compile(source, name, "exec", optimize=2) for name, source in sources.items()}
    _write_zip("/output/stdlib.zip", ((f"{name}c", _bytecode(code)) for name, code in compiled.items()))


def pack() -> None:
    sys.path.extend(_ROOTS)
    browser = import_module("deadheat_client.browser")
    for found in pkgutil.walk_packages(browser.__path__, f"{browser.__name__}."):
        import_module(found.name)
    for name in _IMPORTED_LATE:
        import_module(name)
    specs = filter(None, (getattr(module, "__spec__", None) for module in [*sys.modules.values()]))
    files = {spec.name: spec.origin for spec in sorted(specs, key=lambda spec: spec.name) if spec.origin}
    _pack_stdlib({name: file.removeprefix(f"{_STDLIB}/") for name, file in files.items() if file.startswith(_STDLIB)})
    ours = {name: _packed(name, Path(file)) for name, file in files.items() if file.startswith(_ROOTS)}
    Path("/output/packages.bin").write_bytes(marshal.dumps(ours))


def _pack_stdlib(files: dict[str, str]) -> None:
    """The zip has only what the interpreter needs to start, which it does while the rest is on its way."""
    with ZipFile(_STDLIB) as whole:
        first = [(file, whole.read(file)) for file in map(files.pop, _BEFORE_THE_IMPORTER)]
        rest = {name: (file.removesuffix("c"), whole.read(file)[_PYC_HEADER:]) for name, file in files.items()}
    Path("/output/stdlib.bin").write_bytes(marshal.dumps(rest))
    code = compile(Path(__file__).with_name("importer.py").read_bytes(), "sitecustomize.py", "exec", optimize=2)
    _write_zip("/output/stdlib.zip", [*first, ("sitecustomize.pyc", _bytecode(code))])


def _packed(name: str, file: Path) -> tuple[str, bytes]:
    """A module as the importer holds it. An extension is a file of its own, named after its package."""
    if file.suffix == ".so":
        alone = f"{name.partition('.')[0]}.wasm"
        Path("/output", alone).write_bytes(file.read_bytes())
        return f"/{alone}", b""
    path = next(file.relative_to(root) for root in _ROOTS if file.is_relative_to(root)).as_posix()
    return path, marshal.dumps(compile(file.read_bytes(), path, "exec", optimize=2))


def _bytecode(code: CodeType) -> bytes:
    """A .pyc file with no time in it, so that the same source gives the same bundle."""
    return MAGIC_NUMBER + bytes(_PYC_HEADER - len(MAGIC_NUMBER)) + marshal.dumps(code)


def _write_zip(path: str, entries: Iterable[tuple[str, bytes]]) -> None:
    """Uncompressed: gzip does better on the whole file, and the browser inflates that off the main thread."""
    with ZipFile(path, "w") as archive:
        for name, content in sorted(entries):
            archive.writestr(ZipInfo(name), content)


STEPS = {"compile-stdlib": compile_stdlib, "pack": pack}
