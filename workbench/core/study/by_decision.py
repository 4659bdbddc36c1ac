"""The leaderboard's columns for the decision: each model's cost and number caught under the present policy."""

from dataclasses import asdict, dataclass

from workbench.core.decision import CAUGHT, Policy, decision_metrics, terms_of
from workbench.core.evaluation import Comparison, Interval, compare, with_intervals
from workbench.core.models import label_of
from workbench.core.presentation import TextTable, formats
from workbench.core.study.selection import select
from workbench.core.study.study import Study


@dataclass(frozen=True)
class BoardColumn:
    key: str
    label: str
    phrase: str
    help: str
    higher_is_better: bool
    figures: dict[str, tuple[float | None, Interval | None]]  # by row of the leaderboard
    comparisons: dict[str, Comparison]  # with the study's leader
    winner: str | None  # by this column

    def text(self, name: str) -> str:
        return formats.with_interval(*self.figures[name], self.write)

    def write(self, value: float | None) -> str:
        return formats.amount(value if value is None or self.key != CAUGHT else round(value))


def decision_board(study: Study, policy: Policy) -> tuple[BoardColumn, ...]:
    """Empty with neither costs nor a capacity. It takes a pass over the rows for each model."""
    if study.leader is None:
        return ()
    leader, others = study.scored(study.leader), [each for each in study.results if each.name != study.leader]
    return tuple(
        BoardColumn(
            key,
            metric.label,
            metric.phrase,
            metric.help,
            metric.higher_is_better,
            {each.name: metric.measure(each.scored) for each in study.results},
            {each.name: compare(each.scored, leader, metric) for each in others},
            select({each.name: each.scored for each in study.models}, metric),
        )
        for key, metric in decision_metrics(policy).items()
    )


def is_selected_by_earlier_rule(study: Study, policy: Policy) -> bool:
    """Whether the costs, capacity or aim that picked the winner have changed since."""
    return study.plan.terms is not None and study.plan.terms != terms_of(study.plan.metric, policy)


def board_sentences(study: Study, policy: Policy, board: tuple[BoardColumn, ...]) -> list[str]:
    """What the reader should know of these columns, above all that they would pick another winner."""
    sentences, leader = [], study.leader or ""
    if is_selected_by_earlier_rule(study, policy):
        sentences.append("The winner was picked, and the standings were found, before the rule was last changed.")
    for column in board:
        if column.winner and column.winner != leader and not study.pending:
            gap = column.comparisons[column.winner]
            own, leading = (column.write(column.figures[name][0]) for name in (column.winner, leader))
            difference = formats.with_interval(gap.difference, gap.interval, column.write)
            sentences.append(
                f"By {column.phrase}, {label_of(column.winner)} would win, with {own} against {leading} for "
                f"{label_of(leader)}: a difference of {difference}."
            )
    return sentences


def board_json(board: tuple[BoardColumn, ...], name: str) -> dict[str, object]:
    figures: dict[str, object] = {}
    for column in board:
        (value, interval), comparison = column.figures[name], column.comparisons.get(name)
        figures |= with_intervals({column.key: value}, {column.key: interval})
        figures[f"{column.key}_against_leader"] = asdict(comparison) if comparison else None
    return figures


def board_table(study: Study, board: tuple[BoardColumn, ...]) -> TextTable:
    header, rows = ["Model"], {each.name: [each.label] for each in study.ranked}
    for column in board:
        header += [column.label, "Against the winner"]
        for name, row in rows.items():
            gap = column.comparisons.get(name)
            row += [column.text(name), formats.with_interval(gap.difference, gap.interval, column.write) if gap else ""]
    return TextTable(tuple(header), tuple(map(tuple, rows.values())))
