"""What every layer needs: errors, notices, progress, files and array names."""

lazy from workbench.core.base.arrays import Bools, Floats, Ints
lazy from workbench.core.base.destinations import (
    CARD,
    PNG,
    PROJECT,
    REPORT,
    SCORED,
    SCORED_MARK,
    SVG,
    TABLE,
    Kind,
    WouldReplace,
    check_destination,
    ending,
    require_distinct,
)
lazy from workbench.core.base.errors import InputError
lazy from workbench.core.base.files import replacing, write_file
lazy from workbench.core.base.libraries import library
lazy from workbench.core.base.lists import read_list, write_list
lazy from workbench.core.base.notices import Notice, Remedy
lazy from workbench.core.base.progress import Cancelled, Progress
lazy from workbench.core.base.resources import resource

__all__ = [
    "CARD",
    "PNG",
    "PROJECT",
    "REPORT",
    "SCORED",
    "SCORED_MARK",
    "SVG",
    "TABLE",
    "Bools",
    "Cancelled",
    "Floats",
    "InputError",
    "Ints",
    "Kind",
    "Notice",
    "Progress",
    "Remedy",
    "WouldReplace",
    "check_destination",
    "ending",
    "library",
    "read_list",
    "replacing",
    "require_distinct",
    "resource",
    "write_file",
    "write_list",
]
