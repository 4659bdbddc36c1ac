"""A table whose cells are already text."""

import re
from dataclasses import dataclass

_FIGURE = re.compile(r"([−+<>]?[\d.,]+%?|undefined)?( \(\S+ to \S+\))?")


@dataclass(frozen=True)
class TextTable:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @property
    def numeric(self) -> tuple[bool, ...]:
        """Which columns hold only figures, each perhaps with its interval. The first holds names."""
        places = range(len(self.header))
        return tuple(place > 0 and all(_FIGURE.fullmatch(row[place]) for row in self.rows) for place in places)
