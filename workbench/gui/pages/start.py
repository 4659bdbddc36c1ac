"""The way in: a file, a sample or recent work."""

from functools import partial

from PySide6.QtGui import QShowEvent

from workbench.core.reading import SAMPLES
from workbench.core.table import ReadOptions
from workbench.gui import dialogs, theme
from workbench.gui.page import Page
from workbench.gui.reading_form import ReadingForm
from workbench.gui.state import State
from workbench.gui.widgets import Button, Card, ElidedLabel, Flow, Label, add, clear, column, row


class StartPage(Page):
    step, needs = "start", "nothing"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.open = Button("Open a file…", state.request_open, "primary")
        paste = Button("Paste a table", state.request_paste)
        pitch = "Open a table with a row for each case and a column for the outcome, or drop it on this window. The "
        pitch += "workbench compares classifiers on it, helps you choose a threshold, and writes the model card."
        kinds = Label(
            "CSV, Excel, Parquet, SPSS, Stata, SAS, SQLite, or a saved project. Your data stays on this computer.",
            "small",
        )
        title = Label("From a table to a decision that you can defend", "title")
        welcome = Card(title, Label(pitch), row(self.open, paste, None), kinds, margin=24)
        welcome.body.setSpacing(theme.WIDE)
        self.reading = ReadingForm()
        self.reading.setMaximumWidth(2 * theme.SIDEBAR)
        self.reading.edited.connect(self._read_again)
        self._retry = Card(self.reading, title="Read the file another way", help="Each change tries it again.")
        self.samples = {sample.file: Button("Open", partial(state.request_open, sample)) for sample in SAMPLES}
        cards = []
        for sample in SAMPLES:
            self.samples[sample.file].setAccessibleName(f"Open the sample: {sample.title}")
            parts = Label(sample.description), None, Label(sample.credit, "small"), self.samples[sample.file]
            cards.append(Card(*parts, title=sample.title))
        self._recent, self._recent_title = column(gap=0), Label("Recent", "heading")
        samples = Label("Or try a sample", "heading"), Flow(220, cards)
        add(self.body, self._retry, welcome, *samples, self._recent_title, self._recent, None)
        self.heading.hide()

    def refresh(self) -> None:
        self._retry.setVisible(bool(self.state.unread))
        if self.state.unread:
            self.reading.show_options(self.state.unread[1])

    def _read_again(self, options: ReadOptions) -> None:
        if self.state.unread:
            self.state.request_open(self.state.unread[0], options)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        clear(self._recent)
        recent = dialogs.recent_files()
        self._recent_title.setVisible(bool(recent))
        for path in recent:
            button = Button(path.name, partial(self.state.request_open, path), "quiet")
            add(self._recent, row(button, (ElidedLabel(str(path.parent), "small"), 1)))
