"""Try the whole job once, to check an installation."""

import os
import sys
from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write the project, scores and cards here")


def main(arguments: Namespace) -> int:
    from workbench.cli.format_checks import try_formats
    from workbench.gui.self_test import self_test

    if sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for step in chain(self_test(folder), try_formats(folder)):
                print(f"ok: {step}", flush=True)
        except RuntimeError as error:
            print(f"The self-test failed: {error}", file=sys.stderr)
            return 1
    print("The self-test passed.")
    return 0
