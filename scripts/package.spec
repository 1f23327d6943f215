# For PyInstaller, by way of scripts/package: both commands in one folder, sharing one Python.
from importlib.util import find_spec

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

COMMANDS = {"deadheat": "deadheat_client", "deadheat-server": "deadheat_server"}
PACKAGES = ["deadheat_protocol", *COMMANDS.values()]
# Every desktop has these, and its graphics driver may need newer ones than the builder's.
LEFT_TO_LINUX = ("libstdc++.so", "libgcc_s.so")

# Screens and a few slow modules are imported by name. The browser's own Python is inside its bundle.
modules = [name for package in PACKAGES for name in collect_submodules(package, lambda name: ".browser" not in name)]
files = [file for package in PACKAGES for file in collect_data_files(package, excludes=["browser/**"])]
# Apprise finds its services by listing their files.
files += collect_data_files("apprise", include_py_files=True)
modules += collect_submodules("apprise")
# Python imports these by name, on a system that has no time zones of its own.
files += collect_data_files("tzdata")
modules += collect_submodules("tzdata")
# Each library's metadata holds its licence, which has to travel with it.
files += copy_metadata("deadheat", recursive=True)

parts = []
for command, package in COMMANDS.items():
    found = Analysis(
        [find_spec(f"{package}.__main__").origin],
        hiddenimports=[name for name in modules if name.startswith((package, "deadheat_protocol", "apprise", "tzdata"))],
        datas=files,
        runtime_hooks=[f"{SPECPATH}/package_start.py"],
        # Nothing here uses readline, whose library would bring the GPL with it.
        excludes=["readline", "tkinter", "setuptools", "pytest", "hypothesis", "mypy", "matplotlib"],
    )
    # The server and the client pass each other text, whatever the system's code page.
    options = [("X utf8", None, "OPTION")]
    libraries = [each for each in found.binaries if not each[0].startswith(LEFT_TO_LINUX)]
    parts += [EXE(PYZ(found.pure), found.scripts, options, exclude_binaries=True, name=command), libraries, found.datas]
COLLECT(*parts, name="deadheat")
