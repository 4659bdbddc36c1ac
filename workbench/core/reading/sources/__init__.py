"""Opens whatever holds a table, as text, a sheet or typed records."""

from workbench.core.reading.sources.arrays import UNUSABLE, as_text
from workbench.core.reading.sources.files import open_source, pasted_source, require_file
from workbench.core.reading.sources.frames import Frame, frame_source
from workbench.core.reading.sources.source import UNDECLARED, Declaration, Records, Sheet, Source, Text

__all__ = [
    "UNDECLARED",
    "UNUSABLE",
    "Declaration",
    "Frame",
    "Records",
    "Sheet",
    "Source",
    "Text",
    "as_text",
    "frame_source",
    "open_source",
    "pasted_source",
    "require_file",
]
