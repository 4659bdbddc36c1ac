"""Freezes the app with cx_Freeze: one folder with the window, the command line, Python and the libraries."""

import re
import shutil
import subprocess
import sys
from contextlib import chdir
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from pathlib import Path

from cx_Freeze import Executable, setup
from dependencies import ROOT, run_time_libraries
from packaging.utils import canonicalize_name

from workbench.version import __version__

TITLE = "Classifier Workbench"
BUILD = ROOT / "build"
BUNDLE = BUILD / f"{TITLE}.app"

# The whole of the standard library and of each run-time library goes in, but for these. Following import statements
# would miss what is imported by name, or from compiled code.
EXCLUDED = {
    *("antigravity", "curses", "dbm", "ensurepip", "idlelib", "pydoc_data", "readline", "this", "venv"),
    *("tkinter", "turtle", "turtledemo", "_pyrepl", "profiling.sampling"),
    *("scipy.io", "scipy.odr", "sklearn.datasets", "pyarrow.flight"),
    *(f"pyqtgraph.{name}" for name in ("examples", "jupyter", "opengl")),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Designer", "UiTools", "Sql", "Test", "DBus")),
}
# Most of Qt is not needed, so there the import statements decide.
FOLLOWED = {"PySide6", "shiboken6"}
# Files that come along with a package and are never opened: parts of Qt, Arrow's network storage, tests and headers.
UNUSED = re.compile(
    r"Qt6?(Test|Network|Qml|Quick|Pdf|VirtualKeyboard|EglF|WlShell|Wayland\w*Compositor)|opengl32sw|PySide6.*/translations/"
    r"|/plugins/(tls|networkinformation|egldeviceintegrations|generic|[\w-]+-server)/|/imageformats/(lib)?q(?!svg)"
    r"|/plugins/.*q(eglfs|vnc|linuxfb|minimal|vkkhr|gtk3|tvirtualkeyboard)|wl-shell|pyqtgraph/icons/peegee/"
    r"|arrow_(python_)?(flight|s3|gcs|azure)|pyarrow/_(flight|s3fs|gcsfs|azurefs|pyarrow_cpp_tests)"
    r"|libarrow_python\w*\.so(\.\d+\.\d+\.\d+)?$"  # copies of the one that is loaded
    r"|/tests/|\.(tp|h|lib|a)$"
)


def freeze(folder: Path) -> tuple[Path, Path]:
    """Builds in this folder, and on macOS a bundle from that. Gives the finished app and its command."""
    included, excluded = _modules()
    project = {"CFBundleTypeName": "Workbench project", "CFBundleTypeExtensions": ["cwb"], "CFBundleTypeRole": "Editor"}
    options = {
        "build": {"build_base": str(BUILD)},
        "build_exe": {
            "build_exe": str(folder),
            "packages": sorted(included),
            "includes": ["PySide6.QtOpenGL"],  # pyqtgraph imports it by name
            "excludes": sorted(excluded),
            "include_files": [(ROOT / "resources", "lib/workbench/resources"), (BUILD / "NOTICES.txt", "NOTICES.txt")],
            "include_msvcr": sys.platform == "win32",
            "replace_paths": [("*", "")],  # tracebacks would otherwise name the builder's folders
            "optimize": 2,  # without docstrings
            "silent_level": 3,
        },
        "bdist_mac": {
            "bundle_name": TITLE,
            "iconfile": str(BUILD / "workbench.icns"),
            "plist_items": [
                ("CFBundleIdentifier", "app.classifier-workbench"),
                ("CFBundleShortVersionString", __version__),
                ("CFBundleDocumentTypes", [project]),
                ("NSHighResolutionCapable", True),
            ],
        },
    }
    command = "bdist_mac" if sys.platform == "darwin" else "build_exe"
    with chdir(BUILD):  # where setuptools finds no pyproject.toml to interpret
        setup(name=TITLE, version=__version__, executables=_programs(), options=options, script_args=["-q", command])
    app = BUNDLE if sys.platform == "darwin" else folder
    _remove_unused(app)
    if sys.platform == "linux":
        _carry_openmp(app)
        _strip_libraries(app)
    return app, app / ("Contents/MacOS/workbench" if sys.platform == "darwin" else "workbench")


def _modules() -> tuple[set[str], set[str]]:
    """The packages to include whole, and the modules to leave out, among them every development tool."""
    needed, owners = run_time_libraries().keys(), packages_distributions()
    libraries = {name for name in owners if needed & set(map(canonicalize_name, owners[name]))}
    standard = {name for name in sys.stdlib_module_names if not name.startswith("_")}
    wanted = {name for name in ("workbench", *libraries, *standard) if "." not in name and find_spec(name)}
    return wanted - FOLLOWED - EXCLUDED - {"__pycache__"}, (owners.keys() - libraries - {"workbench"}) | EXCLUDED


def _programs() -> list[Executable]:
    script, icon = ROOT / "workbench/__main__.py", BUILD / "workbench.ico" if sys.platform == "win32" else None
    command = Executable(script, target_name="workbench", icon=icon)
    if sys.platform == "linux":
        return [command]
    # Elsewhere a program has either a console or none. A bundle starts the first.
    return [Executable(script, base="gui", target_name=TITLE, icon=icon), command]


def _remove_unused(app: Path) -> None:
    for path in list(app.rglob("*")):
        if not path.is_dir() and UNUSED.search(path.relative_to(app).as_posix()):
            path.unlink()


def _carry_openmp(app: Path) -> None:
    """LightGBM expects the system's. On Windows it comes with the C++ runtime, and on macOS cx_Freeze copies it."""
    (lightgbm,) = app.rglob("lib_lightgbm.so")
    found = re.search(r"(libgomp\S+) => (/\S+)", subprocess.check_output(["ldd", lightgbm], text=True))
    if not found:
        sys.exit("The app must carry OpenMP. Install libgomp1, and build again.")
    shutil.copy(found[2], lightgbm.parent / found[1])


def _strip_libraries(app: Path) -> None:
    """Those that were grafted into a wheel do not survive stripping. They have a digest in their names."""
    libraries = [path for path in app.rglob("*") if re.search(r"\.so(\.\d+)*$", path.name) and not path.is_symlink()]
    sturdy = [path for path in libraries if not re.search(r"-[0-9a-f]{8}\.", path.name)]
    subprocess.run(["strip", "--strip-unneeded", *sturdy], check=True)
