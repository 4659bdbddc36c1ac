"""An error in the core names a setting, and each front end words the remedy."""

import re
from pathlib import Path

import pytest

import workbench
from workbench.core.workflow import Request
from workbench.gui.errors import error_text

SOURCES = {path: path.read_text(encoding="utf-8") for path in (Path(workbench.__file__).parent / "core").rglob("*.py")}


def test_the_core_names_no_option():
    option = re.compile(r"""(?<![\w-])--[a-z{]|["']--["'] *\+""")
    assert [
        f"{path.name}: {line}" for path, text in SOURCES.items() for line in text.splitlines() if option.search(line)
    ] == []


def test_one_error_is_worded_three_ways(command, tmp_path):
    (path := tmp_path / "table.csv").write_text("a,y\n" + "1,yes\n2,no\n" * 20)
    assert command("inspect", path, "--encoding", "runes")[2].endswith("cp1252. (--encoding)\n")
    with pytest.raises(workbench.InputError, match=r"cp1252\. \(encoding=\)$"):
        workbench.run(path, "y", encoding="runes")
    with pytest.raises(workbench.InputError) as refusal:
        Request(target=("y",), encoding="runes").read(path)
    assert error_text(refusal.value).endswith("cp1252. See “Encoding” in the reading options.")
