"""Where a model fails: its weak segments, its most confident mistakes, and any case by its identifier."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.core.base import InputError, Progress
from workbench.core.diagnosis import Case, Segment, Segments, identifier_columns, wording
from workbench.core.presentation import TextTable, formats
from workbench.core.project import Diagnosis
from workbench.core.study import Result, Study
from workbench.gui import theme
from workbench.gui.page import Page
from workbench.gui.widgets import Button, Card, Cell, Heading, Label, TableView, add, column

MISTAKES = ("mistakes", "Mistakes", "Where the model fails, and the cases that it got most wrong.")
_LISTED = 100
_HELPS = (
    "Choose a segment to list its mistakes.",
    "Of all the held-out cases.",
    "The share of the segment’s cases that your rule decides wrongly.",
    "The same share among all other cases.",
    "How surprised the model is by what happened in the segment. Lower is better.",
    "The same among all other cases.",
    "Too sure: it does clearly worse than its own probabilities promise, so another model or a new column may help. "
    "Rightly unsure: the cases are hard, and its probabilities say so.",
)
_OUT_OF_FOLD = "Probabilities are from fits that had not seen the row. One case shows the final model, which has."


class MistakesView(QWidget):
    def __init__(self, page: Page, open_row: Callable[[int], object]) -> None:
        """`open_row` takes a row's number in the file."""
        super().__init__()
        self._page, self._open_row = page, open_row
        self._diagnosis: Diagnosis | None = None
        self._found: tuple[Result, Segments] | None = None
        self._cases: tuple[Case, ...] = ()
        self.segments, self.summary = TableView("Segments", most_rows=5), Label(style="small")
        self.cases, self.note, self.search = TableView("Cases"), Label(style="small"), QLineEdit()
        self.search.setAccessibleName("Find a case")
        self.search.setFixedWidth(220)
        self.everything = Button("Show all mistakes", self._list_all, "quiet")
        self.open = Button("Open in One case", lambda: self._open(self.cases.selected or 0))
        self.segments.row_selected.connect(self._list_segment)
        self.cases.row_activated.connect(self._open)
        self.search.returnPressed.connect(self._find)
        self.cases.setMinimumHeight(170)
        self._listing = Card((self.cases, 1), self.note, title="The most confident mistakes")
        add(self._listing.header, self.everything, self.search, self.open)
        worse = Card(self.segments, self.summary, title="Where it does clearly worse")
        self.setLayout(column(worse, (self._listing, 1), gap=theme.WIDE))

    def reset(self) -> None:
        self._diagnosis = self._found = None

    def refresh(self, study: Study, result: Result) -> None:
        if self._page.differs("segments", result, self._page.project.policy):
            self._seek_segments(study, result)
        if self._page.differs("cases", result, self._page.project.policy):
            self._list_all()

    def _seek_segments(self, study: Study, result: Result) -> None:
        diagnosis = self._diagnosis = Diagnosis.of(self._page.project, result.name)
        known = self._found[1] if self._found and self._found[0] is result else None

        def work(progress: Progress) -> tuple[Segments, TextTable]:
            segments = known or diagnosis.segments(progress)
            return segments, wording.segment_table(segments, diagnosis.is_wrong)

        self._found = None
        self.segments.hide()
        self.summary.setText("Looking for segments…")
        named = identifier_columns(study.development)
        self.search.setPlaceholderText(f"Find by {named[0].name if named else 'row number'}")
        self._page.compute(
            "segments", work, lambda found: self._show_segments(result, *found), title="Finding segments"
        )

    def _show_segments(self, result: Result, segments: Segments, table: TextTable) -> None:
        self._found = result, segments
        headings = list(map(Heading, table.header, _HELPS, table.numeric, strict=True))
        self.segments.set_rows(headings, list(map(_segment_row, segments.found, table.rows, strict=True)))
        self.segments.setVisible(bool(segments.found))
        self.summary.setText(wording.segments_sentence(segments))

    def _list_all(self) -> None:
        self.search.clear()
        self.segments.selectionModel().clear()
        self._list_mistakes(None)

    def _list_segment(self, place: int) -> None:
        if self._found:
            self.search.clear()
            self._list_mistakes(self._found[1].found[place])

    def _list_mistakes(self, within: Segment | None) -> None:
        if diagnosis := self._diagnosis:
            title = "The most confident mistakes" + (f" where {within}" if within else "")
            self._list(title, partial(diagnosis.mistakes, _LISTED, within), is_narrowed=bool(within))

    def _find(self) -> None:
        if not (wanted := self.search.text().strip()):
            self._list_all()
        elif diagnosis := self._diagnosis:
            self.segments.selectionModel().clear()
            self._list(f"The rows of “{wanted}”", partial(diagnosis.find, wanted), is_narrowed=True)

    def _list(self, title: str, cases_of: Callable[[], tuple[Case, ...]], is_narrowed: bool) -> None:
        assert self._diagnosis
        development = self._diagnosis.development

        def work(_: Progress) -> tuple[tuple[Case, ...], str]:
            try:
                cases = cases_of()
            except InputError as error:
                return (), str(error)
            listed = f"{formats.counted(len(cases), 'row')} listed. {_OUT_OF_FOLD}"
            return cases, listed if cases else "The rule decides none of these held-out rows wrongly."

        def show(cases: tuple[Case, ...], note: str) -> None:
            self._cases = cases
            self.cases.show_table(wording.case_table(development, cases))
            self.note.setText(note)
            self.open.setEnabled(bool(cases))

        self._listing.title.setText(title)
        self.everything.setVisible(is_narrowed)
        show((), "Looking…")
        self._page.compute("cases", work, lambda found: show(*found))

    def _open(self, place: int) -> None:
        self._open_row(self._cases[place].row)


def _segment_row(segment: Segment, texts: tuple[str, ...]) -> list[Cell]:
    """A second condition has a line of its own, so that long names fit."""
    first, *second = segment.conditions
    name = Cell(str(first), detail="".join(f"and {each}" for each in second), detail_tone="ink")
    figures = (text.removesuffix(")").partition(" (") for text in texts[1:])
    return [name, *(Cell(figure, detail=interval) for figure, _, interval in figures)]
