"""Opens the workbench from a checkout. It needs only Python 3.11 or later.

--test, --benchmark and --build run those instead, and other arguments are passed on. The first run makes an
environment in .venv from the pinned versions.
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "packaging" / "pins.txt"

TOOLS = {
    "--test": ["-m", "pytest", "--numprocesses=auto", "--maxprocesses=4"],
    "--benchmark": ["-m", "tests.benchmarks"],
    "--build": ["packaging/build.py"],
}

# What Qt needs of a Linux system: each library, and its package in Debian or Ubuntu and in Fedora.
SYSTEM_LIBRARIES = {
    "libGL.so.1": ("libgl1", "mesa-libGL"),
    "libEGL.so.1": ("libegl1", "mesa-libEGL"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
}


def is_present(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_libraries() -> None:
    missing = [packages for library, packages in SYSTEM_LIBRARIES.items() if not is_present(library)]
    if not missing:
        return
    debian, fedora = zip(*missing, strict=True)
    if shutil.which("apt-get"):
        commands = [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *debian]]
    else:
        commands = [["dnf", "install", "-y", *fedora]]
    prefix = [] if os.geteuid() == 0 else ["sudo", "-n"]  # -n fails where sudo would ask for a password
    is_possible = shutil.which(commands[0][0]) and (not prefix or shutil.which("sudo"))
    if not is_possible or any(subprocess.call([*prefix, *command]) for command in commands):
        line = " && ".join(" ".join(["sudo", *command]) for command in commands)
        sys.exit(f"Qt needs some system libraries. Install them with this line, then run this again:\n\n  {line}")


def make_environment(extras: str) -> None:
    digest = hashlib.sha256(PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"ready{extras}-{digest[:16]}"
    if stamp.exists():
        return
    print(f"Installing the pinned libraries in {ENVIRONMENT}. This happens once.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        install = ["install", "--quiet", "--disable-pip-version-check", "--constraint", str(PINS), "--editable"]
        subprocess.check_call([PYTHON, "-m", "pip", *install, f".{extras}"], cwd=ROOT, stdout=sys.stderr)
    except subprocess.CalledProcessError:
        sys.exit("The libraries could not be installed; the reason is above. Debian and Ubuntu need python3-venv.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):
        sys.exit("The workbench needs Python 3.11 or later.")
    if sys.platform == "linux":
        install_system_libraries()
    if arguments and arguments[0] in TOOLS:
        make_environment("[dev]")
        return subprocess.call([PYTHON, *TOOLS[arguments[0]], *arguments[1:]], cwd=ROOT)
    make_environment("")
    return subprocess.call([PYTHON, "-m", "workbench", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
