# One folder with the window and the command line. Build it with packaging/build.py.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))
from workbench.version import __version__

ICON = {"win32": str(ROOT / "build/workbench.ico"), "darwin": str(ROOT / "build/workbench.icns")}.get(sys.platform)
# The optional extras, the development tools, and what the libraries import only for their own examples.
EXCLUDED = [
    *("pyarrow", "dask", "distributed", "fsspec", "tornado", "tkinter", "sqlite3", "readline", "ssl", "_ssl", "setuptools", "pkg_resources"),
    *("scipy.signal", "scipy.cluster", "sklearn.ensemble", "sklearn.datasets", "sklearn.gaussian_process"),
    *("pytest", "_pytest", "hypothesis", "mypy", "openpyxl", "pygments", "rich", "psutil", "jsonschema"),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Designer", "UiTools", "Sql", "Test", "DBus", "PrintSupport")),
]
UNUSED = re.compile(
    r"Qt6?(Test|Network|Qml|Quick|Pdf|VirtualKeyboard|EglF|WlShell)|opengl32sw|/translations/|sklearn/datasets/|\.(pyx|pxd|tp|c|h|cpp)$"
    r"|/plugins/(tls|networkinformation|egldeviceintegrations|generic)/|q(eglfs|vnc|linuxfb|minimal|vkkhr|gtk3|pdf|virtualkeyboard)"
    r"|pyqtgraph/(examples|colors|icons/peegee)/|/RECORD$|/imageformats/(lib)?q(?!svg)|\.pyi$"
)

analysis = Analysis(
    [str(ROOT / "workbench/__main__.py")],
    pathex=[str(ROOT)],
    hiddenimports=[
        *collect_submodules("workbench"),
        *collect_submodules("chardet"),
        *("sklearn.tree", "sklearn.svm", "sklearn.mixture", "scipy.optimize", "scipy.spatial", "pandas"),
    ],
    datas=[
        (str(ROOT / "resources"), "workbench/resources"),
        *(entry for name in ("numpy", "scipy", "scikit-learn") for entry in copy_metadata(name)),
    ],
    excludes=EXCLUDED,
    optimize=2,
)


def is_used(entry):
    name, source, _ = entry
    # Linux's own libraries are left to the system, which keeps them patched and in step with its drivers.
    is_systems = sys.platform == "linux" and re.match(r"/(usr/)?lib(64)?/[^p]", source) and "libpython" not in name
    return not UNUSED.search(Path(name).as_posix()) and not (is_systems and not re.match(PYTHONS_OWN, name))


# What Python's standard library links to, whose versions differ between distributions.
PYTHONS_OWN = r"lib(crypto|ffi|bz2|lzma|uuid|expat|mpdec)\."

archive = PYZ(analysis.pure)
programs = [EXE(archive, analysis.scripts, exclude_binaries=True, name="workbench", icon=ICON)]
if sys.platform != "linux":  # there a program has either a console or none
    programs.append(
        EXE(archive, analysis.scripts, exclude_binaries=True, name="Classifier Workbench", console=False, icon=ICON)
    )
folder = COLLECT(
    *programs, filter(is_used, analysis.binaries), filter(is_used, analysis.datas), name="classifier-workbench"
)
if sys.platform == "darwin":
    project = {"CFBundleTypeName": "Workbench project", "CFBundleTypeExtensions": ["cwb"], "CFBundleTypeRole": "Editor"}
    BUNDLE(
        folder,
        name="Classifier Workbench.app",
        icon=ICON,
        version=__version__,
        bundle_identifier="app.classifier-workbench",
        info_plist={
            "CFBundleExecutable": "Classifier Workbench",
            "CFBundleDocumentTypes": [project],
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
        },
    )
