"""An error in the core names a setting, and each front end words the remedy."""

import ast
import re
from pathlib import Path

import pytest

import workbench
from workbench.core.workflow.request import Request
from workbench.gui.errors import error_text

SOURCES = {path: path.read_text(encoding="utf-8") for path in (Path(workbench.__file__).parent / "core").rglob("*.py")}


def test_the_core_names_no_option():
    option = re.compile(r"""(?<![\w-])--[a-z{]|["']--["']""")
    assert [
        f"{path.name}: {line}" for path, text in SOURCES.items() for line in text.splitlines() if option.search(line)
    ] == []


def test_every_setting_that_an_error_names_exists():
    calls = (node for text in SOURCES.values() if "settings=(" in text for node in ast.walk(ast.parse(text)))
    errors = (node for node in calls if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "InputError")
    given = (word.value for error in errors for word in error.keywords if word.arg == "settings")
    names = {each.value for value in given for each in ast.walk(value) if isinstance(each, ast.Constant)}
    assert "separator" in names and names <= set(Request.__dataclass_fields__)


def test_one_error_is_worded_three_ways(command, tmp_path):
    (path := tmp_path / "table.csv").write_text("a,y\n" + "1,yes\n2,no\n" * 20)
    assert command("inspect", path, "--separator", "pipe")[2].endswith("separator. (--separator)\n")
    with pytest.raises(workbench.InputError, match=r"separator\. \(separator=\)$"):
        workbench.run(path, "y", separator="pipe")
    with pytest.raises(workbench.InputError) as refusal:
        Request(target=("y",), separator="pipe").read(path)
    assert error_text(refusal.value).endswith("separator. See “Separator” in the reading options.")
