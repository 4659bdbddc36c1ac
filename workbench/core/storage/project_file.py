"""Writing a project, reading one of any version, and looking at what a file holds."""

import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from workbench.core.base import Cancelled, InputError, Progress
from workbench.core.project import Contents, Look, Project
from workbench.core.storage import schema
from workbench.core.storage.archive import DOCUMENT, Arrays, open_archive, write_archive
from workbench.core.storage.converters import restore_handover, restore_project, store_handover, store_project
from workbench.core.storage.fits import UnknownFamily
from workbench.core.storage.handover import Handover
from workbench.core.storage.migration.steps import completed, upgraded
from workbench.version import __version__


class _Newer(Exception):
    pass


def write_project(path: Path, content: Project | Handover, progress: Progress, private: bool = False) -> None:
    arrays = Arrays(progress)
    record = store_project(content, arrays) if isinstance(content, Project) else store_handover(content, arrays)
    document = schema.Document(format=schema.FORMAT, version=schema.VERSION, written_by=__version__, content=record)
    fields = schema.builtins_of(document)
    msgspec.convert(fields, schema.Document)  # what could not be opened is not written
    write_archive(path, fields, arrays, private)


def read_project(path: Path, progress: Progress) -> Project | Handover:
    if not path.is_file():
        raise InputError(f"There is no project “{path}”. Check its name and folder.")
    try:
        with open_archive(path, progress) as (fields, arrays):
            version, record = _checked(fields, arrays, with_data=True)
            if isinstance(record, schema.Project):
                return completed(restore_project(record, arrays), version)
            return completed(restore_handover(record, arrays), version)
    except _Newer as error:
        raise InputError(
            f"“{path.name}” was saved by a newer version, {error}. Update the workbench to open it."
        ) from None
    except UnknownFamily as error:
        raise InputError(
            f"“{path.name}” holds a kind of model that this version lacks, “{str(error)[:40]}”. "
            "Update the workbench to open it."
        ) from None
    except Cancelled, PermissionError, MemoryError:
        raise
    except Exception as error:  # damage can show as any error of the zip, JSON or array readers
        raise InputError(
            f"“{path.name}” is not a project, or it is damaged. Open a .cwb file that the workbench saved, or another "
            f"copy of this one. ({str(error)[:200]})"
        ) from error


def read_contents(path: Path) -> Contents | None:
    """None unless it is a project that this version reads. No array is loaded, so a large one is quick."""
    if not path.is_file():
        return None
    try:
        with open_archive(path, Progress()) as (fields, arrays):
            _, record = _checked(fields, arrays, with_data=False)
        looks = schema.copied(record.looks, tuple[Look, ...])
    except Exception:
        return None
    if isinstance(record, schema.Handover):
        return Contents(record.scorer.checksum, frozenset(), False, True, False, False, looks)
    return Contents(
        checksum=record.source.checksum,
        columns=frozenset(column.spec.name for column in record.source.columns),
        has_data=True,
        is_trained=bool(record.runs),
        has_text=any(record.card_text.values()),
        has_scenarios=bool(record.scenarios),
        looks=looks,
        runs=frozenset(key for each in record.ledger.exposures.values() for key in each.runs),
        earlier=frozenset(version.project.source.checksum for version in record.ledger.versions),
    )


def is_project(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return DOCUMENT in archive.namelist() or path.suffix.lower() == ".cwb"
    return path.suffix.lower() == ".cwb"


def _checked(fields: Any, arrays: Arrays, with_data: bool) -> tuple[int, schema.Project | schema.Handover]:
    """The version that the file was written in, and its content in today's."""
    if fields["format"] != schema.FORMAT:
        raise ValueError("it has another format")
    version = msgspec.convert(fields["version"], int)
    if version > schema.VERSION:
        raise _Newer(str(fields["written_by"])[:20])
    return version, msgspec.convert(upgraded(fields, arrays, with_data), schema.Document).content
