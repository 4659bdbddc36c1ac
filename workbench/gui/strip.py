"""The strip on top, which always says what is being worked on."""

from typing import Any

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame

from workbench.core.presentation import formats
from workbench.gui import theme
from workbench.gui.state import State
from workbench.gui.widgets import tooltip
lazy from workbench.core.table import Role

_GAP, _ICON = 28, 22


class Strip(QFrame):
    """Painted, so that a drag causes no new layout."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.facts: dict[str, str] = {}
        self.setFixedHeight(46)
        state.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        facts = (
            dict.fromkeys(("File", "Target", "Positive class", "Model", "Threshold", "Test set"), "–") | self._known()
        )
        if facts != self.facts:
            self.facts = facts
            text = "\n".join(f"{name}: {value}" for name, value in facts.items())
            self.setAccessibleName(text)
            self.setToolTip(tooltip(text))
            self.update()

    def _known(self) -> dict[str, str]:
        state, project = self._state, self._state.project
        if state.handover:
            scorer = state.handover.scorer
            cut = "–" if scorer.rule.threshold is None else formats.threshold(scorer.rule.threshold)
            known = {"File": "Saved without its data", "Model": scorer.label, "Threshold": cut}
            return known | _target(scorer.target) | {"Test set": "Used" if scorer.is_final else "Not used"}
        if project is None:
            return {}
        known = {"File": project.source.name, "Test set": self._test_set()}
        known["Target"] = project.holder(Role.TARGET) or "–"
        known |= _target(state.development.target) if state.development else {}
        if state.is_trained:
            decision = project.decision
            known["Model"] = project.result.label + (
                " (out of date)" if state.is_stale and not state.is_training else ""
            )
            known["Threshold"] = "–" if decision.threshold is None else formats.threshold(decision.threshold)
            if decision.usage:
                cut = "" if decision.rule.threshold is None else f"{known['Threshold']}, "
                known["Threshold"] = f"{cut}top {decision.policy.capacity}"
        return known

    def _test_set(self) -> str:
        project, development = self._state.project, self._state.development
        if project and project.looks:
            return "Looked at once" if len(project.looks) == 1 else f"Looked at {len(project.looks)} times"
        if development is None:
            return "–"
        return f"Sealed, {sum(development.split.test):,} rows" if sum(development.split.test) else "None"

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        small, strong = theme.font("small"), theme.font("strong")
        metrics, room = QFontMetrics(strong), (self.width() - 2 * theme.MARGIN) // len(self.facts)
        with QPainter(self) as painter:
            for place, (name, value) in enumerate(self.facts.items()):
                left = theme.MARGIN + place * room
                if name == "Test set" and value.startswith(("Sealed", "Looked")):
                    icon, color = ("sealed", "good") if value.startswith("Sealed") else ("opened", "warning")
                    theme.paint_icon(painter, icon, QRectF(left - _ICON - 2, 13, 18, 18), color)
                shown = metrics.elidedText(value, Qt.TextElideMode.ElideMiddle, room - _GAP)
                for text, font, color, top in ((name, small, "muted", 6), (shown, strong, "ink", 22)):
                    painter.setFont(font)
                    painter.setPen(theme.color(color))
                    painter.drawText(QRect(left, top, room, 18), Qt.TextFlag.TextSingleLine, text)


def _target(target: Any) -> dict[str, str]:
    return {"Target": target.column, "Positive class": target.positive or f"None: {len(target.classes)} classes"}
