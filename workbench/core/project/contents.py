"""What a saved project holds, as far as replacing it goes."""

from dataclasses import dataclass

from workbench.core.project.looks import Look


@dataclass(frozen=True)
class Contents:
    checksum: str  # of the training file
    columns: frozenset[str] = frozenset()  # empty without the data
    has_data: bool = False
    is_trained: bool = True
    has_text: bool = False
    has_scenarios: bool = False
    looks: tuple[Look, ...] = ()
    runs: frozenset[str] = frozenset()  # the key of each that was ever tried
    earlier: frozenset[str] = frozenset()  # the checksums of its versions' data
