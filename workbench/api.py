"""The workbench from Python. Options are the command line's, so the figures are too."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from workbench.cli import run as command
from workbench.core.base.errors import InputError
from workbench.core.base.lists import write_list
from workbench.core.reading import Frame, table_from_frame
from workbench.core.workflow.opened import Deliverables, load_project


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def run(data: str | Path | Frame, target: str, **options: Any) -> Deliverables:
    """`workbench run` on a file or a DataFrame.

    `cost_fn=5` stands for `--cost-fn 5` and `final_test=True` for `--final-test`. A list repeats its option, and a
    dictionary gives KEY=VALUE for each entry.
    """
    is_file = isinstance(data, str | Path)
    words = [word for name, value in {"target": target, **options}.items() for word in _words(name, value)]
    parser = _Parser(allow_abbrev=False)
    command.add_arguments(parser)
    arguments = parser.parse_args([*words, "--", str(data) if is_file else ""])
    project = command.analyse(arguments, None if is_file else table_from_frame(data, "table.csv"))
    command.write_outputs(project, arguments)
    return Deliverables(project)


def load(path: str | Path) -> Deliverables:
    deliverables = load_project(path)
    deliverables.warn()
    return deliverables


def _words(name: str, value: Any) -> list[str]:
    option = f"--{name.replace('_', '-')}"
    value = value.tolist() if hasattr(value, "tolist") else value  # from NumPy or pandas
    if value is None or (isinstance(value, bool) and name != "positive"):
        return [option] if value else []
    if isinstance(value, Mapping):
        value = [f"{key}={each}" for key, each in value.items()]
    if not isinstance(value, list | tuple):
        value = [value]
    entries = [value] if name == "models" and len(value) > 1 else value
    return [f"{option}={write_list(each) if isinstance(each, list | tuple) else each}" for each in entries]
