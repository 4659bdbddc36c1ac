"""SPSS, Stata and SAS files, with their value labels and the codes that they declare missing."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pyreadstat

from workbench.core.base import InputError
from workbench.core.reading.sources.arrays import text_of_object
from workbench.core.reading.sources.frames import frame_source
from workbench.core.reading.sources.source import Declaration, Records
from workbench.core.table import limits

_PROGRAMS = {"sav": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS transport"}


def statistical_source(path: Path, kind: str, encoding: str | None) -> Records:
    read = getattr(pyreadstat, f"read_{kind}")
    settings: dict[str, Any] = {"encoding": encoding}
    if kind == "sav":
        settings["user_missing"] = True  # so that they can be listed, and brought back
    if kind == "sas7bdat" and (catalogue := _catalogue(path)):
        _, formats = _read(pyreadstat.read_sas7bcat, catalogue, kind, encoding=encoding)
    else:
        formats = None
    _, about = _read(read, path, kind, metadataonly=True, **settings)
    limits.check_size(about.number_rows or 0, about.number_columns)
    frame, about = _read(read, path, kind, **settings)
    labels = dict(about.variable_value_labels)
    if formats:
        labels = {name: formats.value_labels.get(format, {}) for name, format in about.variable_to_label.items()}
    records = frame_source(frame)
    declared = {
        place: _declaration(records.declared[place], frame[name], labels.get(name, {}), about)
        for place, name in enumerate(records.header)
    }
    return replace(records, declared=declared)


def _catalogue(path: Path) -> Path | None:
    """SAS keeps its labels in a file beside the table."""
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    return next(filter(Path.is_file, beside), None)


def _read(read: Any, path: Path, kind: str, **settings: Any) -> Any:
    try:
        return read(path, **settings)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        message = f"The {_PROGRAMS[kind]} file is damaged, or its text has another encoding ({error})."
        raise InputError(message, settings=("encoding",)) from error


def _declaration(typed: Declaration, values: Any, labels: dict[Any, str], about: Any) -> Declaration:
    codes = sorted(labels, key=lambda code: (isinstance(code, str), code))
    texts = {text_of_object(code): labels[code] for code in codes}
    marks: list[str] = []
    for bounds in about.missing_ranges.get(values.name, ()):
        within = (
            {bounds["lo"]} if bounds["lo"] == bounds["hi"] else {*values[values.between(bounds["lo"], bounds["hi"])]}
        )
        marks += map(text_of_object, sorted(within))
    order = tuple(texts.values()) if about.variable_measure.get(values.name) == "ordinal" else ()
    return replace(typed, labels=texts, order=order, missing_marks=tuple(marks))
