"""Whether a file may be written to a path. Every front end asks here before it starts the work."""

import hashlib
import os
import re
import zipfile
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from compression import gzip, zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.core.base.errors import InputError
from workbench.core.base.files import is_stream

SCORED_MARK = "classifier-workbench-scored"  # in a Parquet file's own notes
_LOOKED_AT = 1 << 20  # bytes at each end of a file


class WouldReplace(InputError):
    """The path holds something that is replaced only if the user asks for that."""

    def __init__(self, loss: str) -> None:
        super().__init__(f"{loss} Choose another name, or ask to overwrite it.", settings=("overwrite",))
        self.loss = loss


@dataclass(frozen=True)
class Kind:
    """A kind of file that the workbench writes."""

    name: str
    endings: tuple[str, ...]
    recognises: Callable[[Path], bool]  # an earlier file of the kind, by its content


def _marked(*patterns: bytes) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            ends = file.read(_LOOKED_AT)
            file.seek(max(len(ends), path.stat().st_size - _LOOKED_AT))
            ends += file.read()
        return any(re.match(pattern, ends, re.DOTALL) for pattern in patterns)

    return recognises


def _member(path: Path, name: str, size: int) -> bytes:
    with suppress(zipfile.BadZipFile, KeyError, RuntimeError), zipfile.ZipFile(path) as book, book.open(name) as member:
        return member.read(size)
    return b""


_SCORED_NAMES = rb"[^\n]*\Wdecision(\Wperiod)?(\Wrank)?(\W[a-z]+)?\Wwarning(\Wreason_\d)*\r?\n"


def _is_scored(path: Path) -> bool:
    sheets = re.findall(rb'<sheet name="([^"]*)"', _member(path, "xl/workbook.xml", _LOOKED_AT))
    if sheets == [b"Scored"] or _marked(_SCORED_NAMES, b"PAR1.*" + SCORED_MARK.encode())(path):
        return True
    with suppress(OSError, EOFError, zlib.error), gzip.open(path) as packed:
        return bool(re.match(_SCORED_NAMES, packed.readline(_LOOKED_AT)))
    return False


PROJECT = Kind("a project", (".cwb",), lambda path: bool(_member(path, "project.json", 1)))
SCORED = Kind("a scored file", (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".gz"), _is_scored)
CARD = Kind(
    "a model card",
    (".html", ".pdf", ".md", ".json"),
    _marked(
        rb"<!doctype html>.{0,1000}<title>Model card: ",
        rb'%PDF(?=.*/Creator ?\(Typst).*"x-default">Model card: ',
        rb"---\r?\n.{0,200}\n- classifier-workbench\r?\n",
        rb'\{\s*"format": ?"classifier-workbench-card',
    ),
)
REPORT = Kind("a monitoring report", (".html", ".htm"), _marked(rb"<!doctype html>.{0,1000}<title>Monitoring report: "))
TABLE = Kind("an exported table", (".csv",), lambda path: _marked(BOM_UTF8)(path) and not _is_scored(path))
PNG = Kind("a PNG picture", (".png",), _marked(rb"\x89PNG"))
SVG = Kind("an SVG picture", (".svg",), _marked(rb"(<\?xml[^>]*>\s*)?<svg"))


def check_destination(
    path: Path, kind: Kind, inputs: Iterable[Path | None] = (), training: str = "", overwrite: bool = False
) -> None:
    """`inputs` are never replaced. `training` is the SHA-256 of the file that the model was trained on."""
    if is_stream(path):
        return
    if path.is_dir():
        raise InputError(f"“{path}” is a folder. Give the name of a file.")
    if path.exists() and any(each and each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"“{path.name}” is being read, and is never overwritten. Give the output another name.")
    # Earlier releases saved a project under any name.
    if ending(path) not in kind.endings and not (kind is PROJECT and path.exists() and kind.recognises(path)):
        endings = " or ".join(filter(None, (", ".join(kind.endings[:-1]), kind.endings[-1])))
        raise InputError(f"The name of {kind.name} must end in {endings}, and “{path.name}” does not.")
    if not (folder := path.resolve().parent).is_dir():
        raise InputError(f"There is no folder “{path.parent}”. Make it, or save somewhere else.")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.R_OK | os.W_OK)):
        raise InputError(f"“{path.name}” or its folder is write-protected. Save somewhere else.")
    if overwrite or not path.exists() or not path.stat().st_size:
        return
    if training and _checksum(path) == training:
        raise WouldReplace(f"“{path.name}” is the file that the model was trained on.")
    if not kind.recognises(path):
        raise WouldReplace(f"“{path.name}” exists, and is not {kind.name} from the workbench.")


def ending(path: Path) -> str:
    """Of the name or, if that has none, of the file that it leads to, as /dev/stdout may."""
    return (path.suffix or path.resolve().suffix).lower()


def require_distinct(paths: Iterable[Path | None]) -> None:
    files = [path.resolve() for path in paths if path and not is_stream(path)]
    if twice := [path for path in files if files.count(path) > 1]:
        raise InputError(f"Two outputs name the same file, “{twice[0].name}”. Give each its own.")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
