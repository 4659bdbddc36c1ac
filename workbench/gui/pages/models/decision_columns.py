"""The leaderboard's cost and number caught, and the way to pick the winner by them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workbench.core.decision import Policy
from workbench.core.evaluation import METRICS
from workbench.core.presentation import formats
from workbench.core.study import BoardColumn, Study, board_sentences, decision_board, is_selected_by_earlier_rule
from workbench.gui.page import Page
from workbench.gui.widgets import Banner, Cell, Heading

_GIVE_WAY = ("accuracy", "brier", "average_precision")  # one for each column that is added, so that the table fits


class DecisionColumns(Banner):
    """It shows only when the decision would pick another winner, or has changed since it picked this one."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self.board: tuple[BoardColumn, ...] = ()

    def refresh(self) -> None:
        page, study, policy = self._page, self._page.project.trained_study, self._page.project.policy
        if page.differs("decision columns", study, policy):
            self.board = ()
            self.hide()
            page.compute(
                "decision columns", lambda _: decision_board(study, policy), partial(self._show, study, policy)
            )

    def _show(self, study: Study, policy: Policy, board: tuple[BoardColumn, ...]) -> None:
        self.board = board
        is_outdated = is_selected_by_earlier_rule(study, policy)
        actions = [
            (f"Judge by {each.phrase}", partial(self._judge_by, each.key))
            for each in board
            if each.winner != study.leader or (is_outdated and each.key == study.plan.metric)
        ]
        self.say(" ".join(board_sentences(study, policy, board)), "info", actions)
        self._page.invalidate()

    def _judge_by(self, key: str) -> None:
        state = self._page.state
        state.edit("Set the metric", lambda each: replace(each, plan=replace(each.plan, metric=key)))
        state.train()

    def added_to(
        self, study: Study, headings: Sequence[Heading], rows: list[list[Cell]]
    ) -> tuple[list[Heading], list[list[Cell]]]:
        """The leaderboard with these columns after the models' names."""
        own = [Heading(each.label, each.help, True, each.higher_is_better) for each in self.board]
        cells = [[_cell(study, each, result.name) for each in self.board] for result in study.ranked]
        cells += [[Cell("")] * len(self.board)] * (len(rows) - len(cells))
        gone = [METRICS[key].label for key in _GIVE_WAY if key != study.plan.metric][: len(own)]
        rest = [place for place, each in enumerate(headings) if place and each.title not in gone]
        widened = [[row[0], *added, *(row[place] for place in rest)] for row, added in zip(rows, cells, strict=True)]
        return [headings[0], *own, *(headings[place] for place in rest)], widened


def _cell(study: Study, column: BoardColumn, name: str) -> Cell:
    (value, interval), gap = column.figures[name], column.comparisons.get(name)
    help = f"Against the winner: {formats.with_interval(gap.difference, gap.interval, column.write)}" if gap else ""
    is_bold = name == study.leader and column.key == study.plan.criterion.key
    return Cell(column.write(value), value, formats.interval(interval, column.write), help, bold=is_bold)
