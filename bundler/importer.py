"""The page's first Python, as `sitecustomize`. It imports from memory, since `zipimport` reads each module twice.

The page calls `add` with the standard library, and then `start` with our packages.
"""

import gc
import marshal
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import ExtensionFileLoader

# Only built-in modules can be imported yet, and `typing` is none.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any


class _Modules:
    def __init__(self) -> None:
        self.known: dict[str, tuple[str, bytes]] = {}
        """By a module's name, its file and its marshalled code. An extension has none: the page has linked it."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self.known:
            return None
        file, code = self.known[name]
        loader: Any = self if code else ExtensionFileLoader(name, file)
        spec = ModuleSpec(name, loader, origin=file, is_package=file.endswith("/__init__.py"))
        spec.has_location = True
        return spec

    def create_module(self, _: ModuleSpec) -> None:
        """The default module will do."""

    def exec_module(self, module: "ModuleType") -> None:
        exec(marshal.loads(self.known.pop(module.__name__)[1]), vars(module))


_modules = _Modules()


def add(packed: str) -> None:
    with open(packed, "rb") as file:  # noqa: PTH123
        _modules.known |= marshal.loads(file.read())


def start(packages: str) -> None:
    """Import the client. What that makes lives for ever, so the garbage collector need never look at it."""
    add(packages)
    __import__("deadheat_client.browser.app")
    gc.freeze()
    gc.enable()


gc.disable()
sys.meta_path.insert(0, _modules)
