"""Writing a file whole or not at all."""

import glob
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from workbench.core.base.errors import InputError

_OWN_FILES = Path("/proc/self/fd")


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """The file takes the place of `path` only once it is whole and on the disk. Until then it has no name."""
    try:
        with path.open("wb") if is_stream(path) else _staged(path.resolve(), private) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"“{path.name}” could not be written: {error.strerror}. Any earlier file is kept.") from error


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def is_stream(path: Path) -> bool:
    """A device or a pipe, which is written to and not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def _staged(path: Path, private: bool) -> Iterator[BinaryIO]:
    mode = 0o600 if private else path.stat().st_mode & 0o777 if path.exists() else 0o666
    prefix = f".{path.name}."
    part = path.with_name(f"{prefix}{secrets.token_hex(4)}.part")
    try:
        with _linkable(path.parent, mode) or tempfile.TemporaryFile(dir=path.parent) as file:
            yield file
            file.flush()
            _name(file, part, mode)
        part.replace(path)
    finally:
        # A process that was killed in the instant between naming and renaming has left one too.
        for leftover in path.parent.glob(f"{glob.escape(prefix)}????????.part"):
            with suppress(OSError):
                leftover.unlink()


def _linkable(folder: Path, mode: int) -> BinaryIO | None:
    """A file without a name that can be given one, where the system has such files."""
    with suppress(OSError, AttributeError):
        return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, mode), "w+b")
    return None


def _name(file: BinaryIO, part: Path, mode: int) -> None:
    os.fsync(file.fileno())
    try:
        os.link(_OWN_FILES / str(file.fileno()), part, follow_symlinks=True)
    except OSError:
        with open(part, "xb", opener=partial(os.open, mode=mode)) as copy:
            allowed = part.stat().st_mode  # by the user's umask
            with suppress(OSError):  # not every drive has permissions
                part.chmod(0o200)
            file.seek(0)
            shutil.copyfileobj(file, copy)
            copy.flush()
            os.fsync(copy.fileno())
        with suppress(OSError):
            part.chmod(allowed)
