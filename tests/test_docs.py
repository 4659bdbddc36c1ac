"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
import shutil
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import pytest

from workbench.core.base import resource

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def examples(name):
    return re.findall(r"^```(sh|python)\n(.*?)^```", PAGES[name].read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("name", list(filter(examples, PAGES)))
def test_the_examples_run(name, tmp_path, monkeypatch, command):
    shutil.copytree(resource("samples"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for language, text in examples(name):
        if language == "python":
            exec(text, {})
            continue
        for line in text.replace("\\\n", "").splitlines():
            program, *words = shlex.split(line)
            status, _, messages = command(*words)
            assert (program, status) == ("workbench", 0), messages


@pytest.mark.parametrize("name", PAGES)
def test_links_and_options_exist(name):
    text, parser = PAGES[name].read_text(encoding="utf-8"), ArgumentParser(conflict_handler="resolve")
    for module in ("inspect", "prepare", "run", "score", "monitor", "diagnose", "runs"):
        import_module(f"workbench.cli.{module}").add_arguments(parser)
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (PAGES[name].parent / link).exists()] == []
    known = set(re.findall(r"--[a-z-]+", parser.format_help() + (ROOT / "tests/benchmarks/__main__.py").read_text()))
    assert set(re.findall(r"`(--[a-z-]+)", text)) <= known | {"--intel", "--unreleased"}
