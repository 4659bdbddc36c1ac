"""Times every feature, through every interface: `python -m tests.benchmarks [PART ...] [--tables NAME ...]`."""

import os
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.tables import SHAPES

PARTS = ("recipe", "quality", "reading", "preparing", "features", "window", "launch", "soak", "shortcuts", "trust")


def main():
    parser = ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"by default all of: {', '.join(PARTS)}")
    parser.add_argument("--tables", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--folder", type=Path, help="keep the synthetic tables here, for another run")
    parser.add_argument("--intel-python", help="a Python that has scikit-learn-intelex and pandas")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with TemporaryDirectory() as scratch:
        arguments.folder = arguments.folder or Path(scratch)
        for part in arguments.parts or PARTS:
            module = import_module(f"tests.benchmarks.{part}")
            print(f"\n## {module.__doc__}\n", flush=True)
            module.main(arguments)


if __name__ == "__main__":
    main()
