"""The page's first Python, as `_warm_up` in its standard library. Packing adds an import of each module that it needs.

Those imports come before the page takes its snapshot of the interpreter, and `install` comes after.
"""

import marshal
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from types import ModuleType
from typing import Any
from zipfile import ZipFile

_PYC_HEADER = 16


class _Packages:
    """Finds and loads our modules from memory. `zipimport` would read each one twice, and double the time."""

    def __init__(self, archive: str) -> None:
        self._bytecode: dict[str, bytes] = {}
        self._files: dict[str, str] = {}
        with ZipFile(archive) as packages:
            for file in packages.namelist():
                name = file.partition(".")[0].removesuffix("/__init__").replace("/", ".")
                self._files[name] = packages.extract(file, "/packages") if file.endswith(".so") else f"/packages/{file}"
                self._bytecode[name] = packages.read(file)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if (file := self._files.get(name)) is None:
            return None
        loader: Any = ExtensionFileLoader(name, file) if file.endswith(".so") else self
        spec = ModuleSpec(name, loader, origin=file, is_package=file.endswith("/__init__.pyc"))
        spec.has_location = True
        return spec

    def create_module(self, _: ModuleSpec) -> None:
        """The default module will do."""

    def exec_module(self, module: ModuleType) -> None:
        exec(marshal.loads(self._bytecode[module.__name__][_PYC_HEADER:]), vars(module))


def install(archive: str) -> None:
    sys.meta_path.insert(0, _Packages(archive))
