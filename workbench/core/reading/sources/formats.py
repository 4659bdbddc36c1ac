"""Names the formats that hold no table that can be read."""

import re
from collections.abc import Collection

from workbench.core.base import InputError

_WAY_OUT = "Open a CSV or other delimited text file, a workbook, or a Parquet, SPSS, Stata, SAS or SQLite file."
_SIGNATURES = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "a picture",
    rb"\{\\rtf": "an RTF document",
    rb"(\xef\xbb\xbf)?\s*(?i:<!doctype html|<html|<table)": "a web page (HTML)",
    rb"(\xef\xbb\xbf)?\s*<[?!]": "XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*[{\[]|\{\s*")': "JSON",
    rb"RD[XAB][23]\n|[XB]\n\0\0\0": "R data (.rds or .RData)",
    rb"\x80[\x02-\x05][\x95c\]}(]": "a Python pickle",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x89HDF": "HDF5",
    rb"MATLAB \d": "MATLAB data",
    rb"\0\x01\0\0Standard (Jet|ACE)": "an Access database",
    rb"(?s:.{8})DUCK": "a DuckDB database",
    rb"Obj\x01": "Avro",
    rb"ORC[\0-\x08\x11]": "ORC",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"Rar!\x1a": "a RAR archive",
    rb"(?s:.{257})ustar[\0 ]": "a tar archive",
    rb"[\x03\x30\x83](?s:.)[\x01-\x0c][\x01-\x1f](?s:.{3})\0": "a dBase table",
    rb"(?s:.{40})[^\n]*SPSS PORT FILE": "an SPSS portable file",
    rb"PAR1\x15|\$FL[23]@|<stata_dta>|SQLite format 3\0|PK\x03\x04": "a packed data file, which must be unpacked first",
}
_ZIP_PARTS = {"word/document.xml": "a Word document", "ppt/presentation.xml": "a PowerPoint presentation"}
_ZIP_PARTS |= {"Index/Document.iwa": "an Apple Numbers or Pages document", "project.json": "a saved project"}


def not_a_table(advice: str = "") -> InputError:
    return InputError(f"This file is not a table. {_WAY_OUT} {advice}".strip())


def refuse_other_formats(start: bytes) -> None:
    for signature, name in _SIGNATURES.items():
        if re.match(signature, start[:1000]):
            raise _refusal(name)


def refuse_other_archives(members: Collection[str]) -> None:
    for part, name in _ZIP_PARTS.items():
        if part in members:
            raise _refusal(name)


def _refusal(name: str) -> InputError:
    return InputError(f"This file is {name}, not a table that can be read. {_WAY_OUT}")
