"""The `workbench` command. Only the command that is asked for is imported."""

import atexit
import gc
import os
import shlex
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from workbench.command import option
from workbench.core.base import InputError
from workbench.version import __version__
lazy from workbench.core.base import write_list
lazy from workbench.gui import app

COMMANDS = {
    "inspect": "show how a file is read",
    "prepare": "add columns, keep rows and label levels, and write the table",
    "run": "compare the models on a file, decide, test and write the card",
    "diagnose": "show where a saved project’s model fails, and whether more rows or fewer columns would help",
    "card": "write a saved project's model card",
    "score": "score a new file with a saved project",
    "monitor": "check a later file for drift and lost performance",
    "runs": "list, compare and restore a project’s runs and versions",
    "retrain": "train a project’s set-up on other data, as a new version",
    "recalibrate": "fit a project’s probabilities to later outcomes, as a new version",
    "self-test": "try the whole job once, to check an installation",
}
BAD_INPUT, INTERRUPTED = 2, 130
_WORDS = {"date_order": ("day-first", "month-first"), "decimal": ("point", "comma")}  # the answers to a question


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else list(words)
    # The work is spread over threads of our own, which the maths libraries' threads would only crowd.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _command(words[0], words[1:]) if words and words[0] in COMMANDS else _window(words)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except InputError as error:
        return _refuse(_error_text(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        return _refuse("There is not enough memory for this table. Use fewer rows or columns.")
    except KeyboardInterrupt:
        return INTERRUPTED


def _command(name: str, words: Sequence[str]) -> int:
    # Searching the libraries' many objects for garbage, as they load and at exit, would take a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    module = import_module(f"workbench.cli.{name.replace('-', '_')}")
    parser = ArgumentParser(f"workbench {name}", description=f"{COMMANDS[name].capitalize()}.", allow_abbrev=False)
    module.add_arguments(parser)
    return module.main(parser.parse_args(words))


def _window(words: Sequence[str]) -> int:
    parser = ArgumentParser(
        "workbench",
        "workbench [FILE]\n       workbench COMMAND ... [--help]",
        "A workbench for classification. With no command, it opens the window.",
        "commands:\n" + "\n".join(f"  {name:13}{purpose}" for name, purpose in COMMANDS.items()),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or a project to open")
    parser.add_argument("--version", action="version", version=f"Classifier Workbench {__version__}")
    arguments, extra = parser.parse_known_args(words)
    if extra:
        parser.error(f"“{words[0]}” is not a command. The commands are: {', '.join(COMMANDS)}.")
    if arguments.file and not arguments.file.exists():
        raise InputError(f"There is no file “{arguments.file}”. Check its name and folder.")
    return app.main(arguments.file)


def _error_text(error: InputError) -> str:
    options = (
        " or ".join(f"{option(each)} {word}" for word in _WORDS[each]) if each in _WORDS else option(each)
        for each in error.settings
    )
    examples = (shlex.join([option(setting), write_list(values)]) for setting, values in error.examples)
    return error.worded(", ".join(options), " or ".join(examples))


def _refuse(message: str) -> int:
    print(f"workbench: {message}", file=sys.stderr)
    return BAD_INPUT
