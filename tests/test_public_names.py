"""A package of the core is used through the names that its `__init__.py` lists."""

import ast
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = [
    ".".join(path.parent.relative_to(ROOT).parts)
    for path in (*ROOT.glob("workbench/core/*/__init__.py"), *ROOT.glob("workbench/core/presentation/*/__init__.py"))
]


def package_of(module):
    return max((each for each in PACKAGES if f"{module}.".startswith(f"{each}.")), key=len, default=None)


def test_no_import_reaches_inside_another_package():
    found = []
    for path in (*ROOT.glob("workbench/**/*.py"), *ROOT.glob("tests/**/*.py")):
        own = package_of(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and package_of(node.module) not in (None, own, node.module):
                is_whole_module = all(
                    (ROOT / node.module.replace(".", "/") / f"{n.name}.py").exists() for n in node.names
                )
                if not is_whole_module and ".models.families" not in node.module:
                    found.append(f"{path.name}:{node.lineno}")
    assert found == []


def test_every_public_name_resolves():
    for package in map(import_module, PACKAGES):
        assert all(hasattr(package, name) for name in package.__all__), package.__name__
