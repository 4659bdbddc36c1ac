"""The status bar: what is being done, how far it is, and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from workbench.gui import theme
from workbench.gui.jobs import Job, Jobs
from workbench.gui.widgets import Button, ElidedLabel, panel, row

_PATIENCE, _READING_TIME = 150, 8000  # milliseconds


def describe(job: Job) -> str:
    return f"{job.title}: {job.doing}" if job.doing and job.doing != job.title else job.title


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self.setTextVisible(False)
        self.setAccessibleName("Progress")

    def follow(self, job: Job) -> None:
        self.setMaximum(0 if job.share is None else 1000)  # 0 is Qt's bar for work of unknown length
        self.setValue(round(1000 * (job.share or 0)))


class Status(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.message, self.doing = ElidedLabel(style="small"), ElidedLabel(style="small")
        self.bar, self.cancel = ProgressBar(), Button("Cancel", jobs.cancel_shown, "quiet", "Stop this work (Esc)")
        self.bar.setFixedWidth(160)
        self._progress = panel(row(self.doing, self.bar, self.cancel))
        self._progress.hide()
        self.addWidget(self.message, 1)
        self.addPermanentWidget(self._progress)
        self.setContentsMargins(theme.WIDE, 0, theme.GAP, 0)
        self.setSizeGripEnabled(False)
        self.setFixedHeight(28)
        # Work that ends at once should not flash a bar.
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self._progress.show)
        self._expiry = QTimer(self, singleShot=True, interval=_READING_TIME)
        self._expiry.timeout.connect(self.message.clear)
        jobs.changed.connect(self._follow)

    def say(self, text: str) -> None:
        self.message.setText(text)
        self._expiry.start()

    def _follow(self) -> None:
        if not (shown := self._jobs.shown):
            self._patience.stop()
            self._progress.hide()
            return
        self.doing.setText(describe(shown[0]))
        self.bar.follow(shown[0])
        if self._progress.isHidden() and not self._patience.isActive():
            self._patience.start()
