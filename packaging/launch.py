"""Opens the workbench from a checkout. It needs only Python 3.15 or later.

--test, --benchmark, --build and --check-pins run those instead, and other arguments are passed on. The first run makes
an environment in .venv from the pinned versions.

An older Python must get as far as being told so. This file therefore keeps to the syntax and modules of Python 3.6.
"""

import ctypes
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

if sys.version_info < (3, 15):
    sys.exit(
        f"The workbench needs Python 3.15 or later, and this is Python {platform.python_version()}. "
        "Install it from python.org or with your package manager, then run this again with that Python."
    )

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "packaging" / "pins.txt"
STAMP = ENVIRONMENT / "installed.txt"

TOOLS = {
    "--test": ["-m", "pytest", "--numprocesses=auto", "--maxprocesses=4"],
    "--benchmark": ["-m", "tests.benchmarks"],
    "--build": ["packaging/build.py"],
    "--check-pins": ["packaging/check_pins.py"],
}

# What Qt and LightGBM need of a Linux system: each library, and its package in Debian or Ubuntu and in Fedora.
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
    "libgomp.so.1": ("libgomp1", "libgomp"),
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
        sys.exit(f"Some system libraries are missing. Install them with this line, then run this again:\n\n  {line}")


def is_ours() -> bool:
    """Whether this Python made .venv. Its link is not enough to tell, since an upgrade can change where that leads."""
    try:
        settings = (ENVIRONMENT / "pyvenv.cfg").read_text(encoding="utf-8").splitlines()
        asking = [PYTHON, "-I", "-S", "-c", "import sys; print(sys.version)"]
        answer = subprocess.run(asking, capture_output=True, text=True).stdout.strip()
    except OSError:
        return False
    return answer == sys.version and "version = {}.{}.{}".format(*sys.version_info) in settings


def create_environment() -> None:
    if not find_spec("ensurepip"):
        package = "python{}.{}-venv".format(*sys.version_info)
        sys.exit(f"This Python cannot make an environment, as it has no ensurepip. Debian and Ubuntu need {package}.")
    if ENVIRONMENT.is_symlink():
        ENVIRONMENT.unlink()  # what it leads to is not ours to clear
    elif ENVIRONMENT.exists():
        print(f"Another Python made {ENVIRONMENT}, or it is incomplete, so it is made again.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", ENVIRONMENT]):
        sys.exit(f"The environment could not be made in {ENVIRONMENT}; the reason is above.")


def explain_failure(report: str) -> str:
    """What to say when pip has failed with this report."""
    if re.search("Retrying|Could not fetch URL|connection error", report, re.IGNORECASE):
        return "The libraries could not be downloaded. Check the network connection, then run this again."
    missing = re.search(
        r"No matching distribution found for ([\w.-]+)|no matching distributions available.*:\s+([\w.-]+)", report
    )
    if not missing:
        return "The libraries could not be installed; the reason is above."
    return (
        f"There is no wheel (ready-built package) of {missing[1] or missing[2]}, at the pinned version, for Python "
        f"{platform.python_version()} on {platform.platform()}. docs/packaging.md lists the systems that have them all."
    )


def install_libraries(extras: str) -> None:
    print(f"Installing the pinned libraries in {ENVIRONMENT}. This happens once.", file=sys.stderr)
    # Without a wheel pip would compile for minutes, and then fail for want of some compiler.
    words = ["install", "--only-binary=:all:", "--no-compile", "--disable-pip-version-check", "--progress-bar=off"]
    words += ["--constraint", PINS.relative_to(ROOT).as_posix(), "--editable", f".{extras}"]
    pip = subprocess.run([PYTHON, "-m", "pip", *words], cwd=ROOT, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        sys.exit(f"{pip.stderr}\n{explain_failure(pip.stderr + pip.stdout)}")
    # pip would do this on one core, and leave out our own code. A library's templates may fail, which does no harm.
    subprocess.call([PYTHON, "-W", "ignore", "-m", "compileall", "-qq", "-j0", ENVIRONMENT, ROOT / "workbench"])


def make_environment(extras: str) -> None:
    digest = hashlib.sha256(PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    is_sound = is_ours()
    if is_sound and STAMP.exists() and STAMP.read_text(encoding="utf-8") in (digest + extras, digest + "[dev]"):
        return
    if not is_sound or not shutil.which("pip", path=PYTHON.parent):
        create_environment()
    STAMP.unlink(missing_ok=True)
    install_libraries(extras)
    STAMP.write_text(digest + extras, encoding="utf-8")


def main(arguments: list[str]) -> int:
    if sys.platform == "linux":
        install_system_libraries()
    if arguments and arguments[0] in TOOLS:
        make_environment("[dev]")
        return subprocess.call([PYTHON, *TOOLS[arguments[0]], *arguments[1:]], cwd=ROOT)
    make_environment("")
    return subprocess.call([PYTHON, "-m", "workbench", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
