"""The licence notices of all that the app carries."""

import re
import sys
import sysconfig
from pathlib import Path

from dependencies import run_time_libraries

HERE = Path(__file__).resolve().parent
RESOURCES = HERE.parent / "resources"
_LICENCE_FILE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)


def licence_notices() -> str:
    parts = [(HERE / "licences" / "README.txt").read_text(encoding="utf-8")]
    for each in run_time_libraries().values():
        licence = each.metadata.get("License-Expression") or (each.metadata.get("License") or "")[:80]
        files = (file for file in each.files or () if ".dist-info" in str(file) and _LICENCE_FILE.search(str(file)))
        parts += [_heading(f"{each.name} {each.version}: {licence}"), *(_text(Path(f.locate())) for f in files)]
    pythons = (Path(folder) / "LICENSE.txt" for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    parts += [_heading(f"Python {sys.version.split()[0]}: PSF-2.0"), *map(_text, filter(Path.exists, pythons))]
    for path in (*sorted((HERE / "licences").glob("*GPL*")), *sorted(RESOURCES.rglob("*.txt"))):
        parts += [_heading(path.stem), _text(path)]
    return "\n\n".join(parts)


def _heading(title: str) -> str:
    return f"{'=' * 78}\n{title}\n{'=' * 78}"


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
