"""Builds the self-contained app for this system into dist/, runs its self-test, and packs it for installing."""

import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from freezing import BUILD, BUNDLE, TITLE, freeze
from notices import licence_notices
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from workbench.version import __version__

HERE = Path(__file__).resolve().parent
DIST, ICON = HERE.parent / "dist", HERE.parent / "resources/icons/workbench.svg"
NAME = "classifier-workbench"
APP, STEM = DIST / NAME, f"{NAME}-{__version__}"
MOST_BYTES = 500_000_000


def run(*words: object) -> None:
    subprocess.run(list(map(str, words)), check=True)


def draw_icon(path: Path, size: int) -> None:
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(size, size))
    if not reader.read().save(str(path)):
        sys.exit(f"{path.name} could not be drawn.")


def size_of(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def build() -> None:
    shutil.rmtree(DIST, ignore_errors=True)
    BUILD.mkdir(exist_ok=True)
    draw_icon(BUILD / "workbench.ico", 256)
    draw_icon(BUILD / "workbench.icns", 512)
    (BUILD / "NOTICES.txt").write_text(licence_notices(), encoding="utf-8")
    app, command = freeze(APP)
    size = size_of(app)
    print(f"The app takes {size / 1e6:.0f} MB.", flush=True)
    if size > MOST_BYTES:
        sys.exit(f"That is more than the {MOST_BYTES / 1e6:.0f} MB allowed.")
    run(command, "self-test")


def pack_for_linux() -> None:
    with tarfile.open(DIST / f"{STEM}-linux-{platform.machine()}.tar.gz", "w:gz", compresslevel=1) as tarball:
        tarball.add(APP, NAME)
    if not shutil.which("dpkg-deb"):
        return print("There is no dpkg-deb here, so only the tarball is made.")
    root = BUILD / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(APP, root / "opt" / NAME, symlinks=True)
    for source, place in (
        (HERE / "linux" / f"{NAME}.desktop", f"applications/{NAME}.desktop"),
        (HERE / "linux" / f"{NAME}.xml", f"mime/packages/{NAME}.xml"),
        (ICON, f"icons/hicolor/scalable/apps/{NAME}.svg"),
        (APP / "NOTICES.txt", f"doc/{NAME}/copyright"),
    ):
        (root / "usr/share" / place).parent.mkdir(parents=True)
        shutil.copy(source, root / "usr/share" / place)
    for folder in ("usr/bin", "DEBIAN"):
        (root / folder).mkdir()
    (root / "usr/bin/workbench").symlink_to(f"/opt/{NAME}/workbench")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    facts = {"architecture": architecture, "libc": platform.libc_ver()[1], "kilobytes": size_of(root) // 1024}
    control = (HERE / "linux" / "control").read_text(encoding="utf-8").format(version=__version__, **facts)
    (root / "DEBIAN/control").write_text(control, encoding="utf-8")
    return run("dpkg-deb", "-Zzstd", "-z3", "--root-owner-group", "--build", root, DIST)


def pack_for_windows() -> None:
    run("iscc", f"/DVersion={__version__}", f"/O{DIST}", f"/F{STEM}-setup", HERE / "windows" / "installer.iss")


def pack_for_macos() -> None:
    volume = BUILD / "volume"
    shutil.rmtree(volume, ignore_errors=True)
    shutil.copytree(BUNDLE, volume / BUNDLE.name, symlinks=True)
    shutil.copy(APP / "NOTICES.txt", volume)
    (volume / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-volname", TITLE, "-srcfolder", volume, DIST / f"{STEM}.dmg")


if __name__ == "__main__":
    build()
    {"win32": pack_for_windows, "darwin": pack_for_macos}.get(sys.platform, pack_for_linux)()
