"""The project file: a zip of one JSON document and plain arrays, checked against the types that it is read into."""

import json
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from workbench.core.base.errors import InputError
from workbench.core.base.files import replacing
from workbench.core.base.progress import Cancelled, Progress
from workbench.core.decision.legacy import as_saved
from workbench.core.models.catalogue import family
from workbench.core.models.model import Model
from workbench.core.storage.faults import suspected
from workbench.core.storage.stored_cells import restored_cells, stored_cells
from workbench.core.table import Cells
from workbench.version import __version__

FORMAT, VERSION = "classifier-workbench-project", 1
_DOCUMENT = "project.json"
_MAX_DOCUMENT_BYTES = 1_000_000_000


def write_archive(path: Path, content: object, progress: Progress, private: bool = False) -> None:
    arrays: dict[int, tuple[str, np.ndarray]] = {}  # by identity, so that a shared array is written once

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return arrays.setdefault(id(value), (f"arrays/{len(arrays)}.npy", value))[0]
        if isinstance(value, Cells):
            return stored_cells(value)
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Sequence):
            return list(value)
        raise NotImplementedError(type(value))

    document = {"format": FORMAT, "version": VERSION, "written_by": __version__}
    fields = msgspec.to_builtins(content, enc_hook=plain)
    fields["analysis"] = fields.pop("project")
    text = json.dumps(document | {"content": fields}, separators=(",", ":"))
    with replacing(path, private) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_DOCUMENT, text, zipfile.ZIP_DEFLATED, 1)
        for place, (name, array) in enumerate(arrays.values()):
            progress.report(place / len(arrays), "")
            with archive.open(name, "w", force_zip64=array.nbytes > 2**30) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def tagged(model: Model) -> Any:
    """A fitted model as it is saved: with its family's name, which says what to read it back into."""
    return {"family": model.name, "fit": model}


def read_archive[T](path: Path, kind: type[T], progress: Progress, check: Callable[[T], T]) -> T:
    """`check` finishes the content and tries it out. Whatever fails on the way means a damaged file."""
    if not path.is_file():
        raise InputError(f"There is no project “{path}”. Check its name and folder.")
    try:
        with zipfile.ZipFile(path) as archive:
            return check(_content(archive, kind, path, progress))
    except _Newer as error:
        raise InputError(
            f"“{path.name}” was saved by a newer version, {error}. Update the workbench to open it."
        ) from None
    except Cancelled, PermissionError:
        raise
    except Exception as error:
        raise InputError(
            f"“{path.name}” is not a project, or it is damaged. Open a .cwb file that the workbench saved, or another "
            f"copy of this one. ({str(error)[:200]})"
        ) from error


class _Newer(Exception):
    pass


def read_content(path: Path) -> Any:
    """The content as plain JSON values, without its arrays."""
    with zipfile.ZipFile(path) as archive:
        return _document(archive, path)["content"]


def _document(archive: zipfile.ZipFile, path: Path) -> Any:
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > path.stat().st_size + _MAX_DOCUMENT_BYTES:
        raise ValueError("it unpacks to more than the limit")
    document = json.loads(archive.read(_DOCUMENT), object_hook=lambda fields: suspected(as_saved(fields)))
    if document["format"] != FORMAT:
        raise ValueError("it has another format")
    if document["version"] > VERSION:
        raise _Newer(str(document["written_by"])[:20])
    return document


def _content[T](archive: zipfile.ZipFile, kind: type[T], path: Path, progress: Progress) -> T:
    document = _document(archive, path)

    @cache
    def array(name: str) -> np.ndarray:
        progress.check()
        with archive.open(name) as member:
            values = np.lib.format.read_array(member, allow_pickle=False)
            member.read()  # the checksum is compared at the end
        return values

    def rich(wanted: type, value: Any) -> Any:
        if wanted is Model:
            return msgspec.convert(value["fit"], family(value["family"]), dec_hook=rich)
        return restored_cells(value, array) if wanted is Cells else array(value)

    return msgspec.convert(document["content"] | {"project": document["content"]["analysis"]}, kind, dec_hook=rich)


def is_project(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return _DOCUMENT in archive.namelist() or path.suffix.lower() == ".cwb"
    return path.suffix.lower() == ".cwb"
