"""What a report holds. Every string is plain text, and each format escapes it."""

from dataclasses import replace
from typing import Literal

from msgspec import Struct

from workbench.core.presentation import TextTable
from workbench.core.presentation.charts import Chart, Rule, to_svg

HALF, WHOLE = 368, 748  # the width of a plot, in pixels


class _Block(Struct, frozen=True, tag_field="kind", tag=str.lower):
    pass


class Subheading(_Block, frozen=True):
    text: str


class Paragraph(_Block, frozen=True):
    text: str
    style: Literal["body", "lead", "note", "command"] = "body"


class Facts(_Block, frozen=True):
    """Names and their values. A null value is one that the analyst did not provide."""

    items: tuple[tuple[str, str | None], ...]


class Headlines(_Block, frozen=True):
    """Each is a label, a value and its 95% interval."""

    items: tuple[tuple[str, str, str], ...]


class Bullets(_Block, frozen=True):
    """A list. With `ticks` it is a checklist."""

    items: tuple[str, ...]
    ticks: tuple[bool, ...] = ()


class Tabulation(_Block, frozen=True):
    """In a numeric column, a figure's interval follows it on a second line."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]


class Plot(Struct, frozen=True):
    title: str
    svg: str


class Plots(_Block, frozen=True):
    """Side by side."""

    items: tuple[Plot, ...]


type Block = Subheading | Paragraph | Facts | Headlines | Bullets | Tabulation | Plots


class Section(Struct, frozen=True):
    title: str
    blocks: tuple[Block, ...]


class Document(Struct, frozen=True):
    """The first section is the summary, and has a page to itself."""

    kind: str
    title: str
    subtitle: str
    status: str
    tone: Literal["good", "warning", "bad"]
    sections: tuple[Section, ...]


def section(title: str, *blocks: Block) -> Section:
    """Blocks with nothing in them are left out."""
    return Section(title, tuple(block for block in blocks if getattr(block, block.__struct_fields__[0])))


def note(*sentences: str) -> Paragraph:
    return Paragraph(" ".join(filter(None, sentences)), "note")


def tabulation(grid: TextTable) -> Tabulation:
    numeric = grid.numeric
    rows = tuple(
        tuple(cell.replace(" (", "\n(") if is_figure else cell for cell, is_figure in zip(row, numeric, strict=True))
        for row in grid.rows
    )
    return Tabulation(grid.header, rows, numeric)


def plots(*charts: Chart, height: int = 330) -> Plots:
    """Two share the page's width, and one takes it all."""
    width = WHOLE if len(charts) == 1 else HALF
    return Plots(tuple(Plot(chart.title, to_svg(_at_rest(chart), width, height)) for chart in charts))


def listed_height(chart: Chart) -> int:
    """For a chart with a row for each of its categories."""
    return min(125 + 21 * len(chart.y.categories), 900)


def _at_rest(chart: Chart) -> Chart:
    return replace(chart, moving=tuple(replace(m, draggable=False) if isinstance(m, Rule) else m for m in chart.moving))
