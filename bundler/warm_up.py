"""The page's first Python, as `_warm_up` in its standard library. Packing adds an import of each module that it needs.

Those imports come before the page takes its snapshot of the interpreter, and `install` comes after.
"""

import sys
from zipfile import ZipFile


def install(archive: str) -> None:
    """Make our packages importable. They are read from the archive, apart from those with a compiled extension."""
    with ZipFile(archive) as packages:
        compiled = {name.partition("/")[0] for name in packages.namelist() if name.endswith(".so")}
        packages.extractall("/compiled", [name for name in packages.namelist() if name.partition("/")[0] in compiled])
    sys.path[:0] = "/compiled", archive
