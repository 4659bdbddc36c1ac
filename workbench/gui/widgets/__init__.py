"""The parts that pages are built from. None of them needs numpy, so the start page can use them all."""

from workbench.gui.widgets.cells import Cell
from workbench.gui.widgets.containers import (
    Card,
    Disclosure,
    Flow,
    Form,
    Scroll,
    Switch,
    add,
    clear,
    column,
    panel,
    row,
)
from workbench.gui.widgets.controls import Button, Check, Choice, IconButton, Segmented
from workbench.gui.widgets.notices import Banner, Empty, Glyph, NoticeList
from workbench.gui.widgets.numbers import NumberField
from workbench.gui.widgets.table import Heading, TableView
from workbench.gui.widgets.text import ElidedLabel, Label, explain, literal, tooltip
from workbench.gui.widgets.tiles import Tile

__all__ = [
    "Banner",
    "Button",
    "Card",
    "Cell",
    "Check",
    "Choice",
    "Disclosure",
    "ElidedLabel",
    "Empty",
    "Flow",
    "Form",
    "Glyph",
    "Heading",
    "IconButton",
    "Label",
    "NoticeList",
    "NumberField",
    "Scroll",
    "Segmented",
    "Switch",
    "TableView",
    "Tile",
    "add",
    "clear",
    "column",
    "explain",
    "literal",
    "panel",
    "row",
    "tooltip",
]
