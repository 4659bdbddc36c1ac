"""Judged rows with their probability and decision, for looking at the cases behind a count."""

from collections.abc import Iterator, Sequence

from workbench.core.base import Ints
from workbench.core.decision import Decision
from workbench.core.evaluation import Scored
from workbench.core.study.development import Development
from workbench.core.table import texts_of

_BATCH = 200


def listed_rows(
    development: Development, scored: Scored, decision: Decision, decided: int, rows: Ints
) -> Iterator[Sequence[object]]:
    """A header, then each of these rows of `scored`, all of which were given the decision `decided`."""
    index = 1 if scored.is_binary else decided
    measure = f"Probability of {development.classes[index]}" if scored.is_probability else "Score"
    verdict = ("not flagged", "flagged")[decided] if scored.is_binary else development.classes[decided]
    names = [column.name for column in development.table.columns]
    yield ["Row", measure, "Decision", *names]
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        places = development.held_out[batch]
        scores = decision.rule.restated(scored.probabilities[batch, index]).tolist()
        texts = [texts_of(column, places) for column in development.table.columns]
        yield from zip((development.rows[places] + 1).tolist(), scores, [verdict] * len(batch), *texts, strict=True)
