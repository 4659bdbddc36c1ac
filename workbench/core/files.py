"""Writing a file so that nothing is lost: not the earlier file, and not an input."""

import glob
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from workbench.core.errors import InputError


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """The file takes the place of `path` only once it is whole and on the disk."""
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced, and a folder is refused
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    require_folder(path)
    mode = 0o600 if private else path.stat().st_mode & 0o777 if path.exists() else 0o666
    prefix = f".{path.name}."
    part = path.with_name(f"{prefix}{secrets.token_hex(4)}.part")
    try:
        with open(part, "xb", opener=partial(os.open, mode=mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    except OSError as error:
        raise InputError(f"“{path.name}” could not be written: {error.strerror}. Any earlier file is kept.") from error
    finally:
        for leftover in path.parent.glob(f"{glob.escape(prefix)}????????.part"):  # also those of a killed process
            with suppress(OSError):
                leftover.unlink()


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def require_folder(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"There is no folder “{path.parent}”. Make it, or save somewhere else.")


def refuse_overwriting(output: Path, *inputs: Path | None) -> None:
    if output.exists() and any(each and each.exists() and output.samefile(each) for each in inputs):
        raise InputError(f"“{output.name}” is being read, and is never overwritten. Give the output another name.")
