"""The rows of the leaderboard."""

from functools import partial

from workbench.core.evaluation import METRICS
from workbench.core.models import family, label_of
from workbench.core.presentation import formats
from workbench.core.study import Result, Study
from workbench.gui.widgets import Cell, Heading

_STANDING = "Each is compared with the winner on the same rows. “Not clearly” means that the gap could be chance."
HEADINGS = (
    Heading("Model and standing", _STANDING),
    *(Heading(each.label, each.help, True, each.higher_is_better) for each in METRICS.values()),
    Heading("Settings", "What tuning chose, and what you fixed. The second line is the calibration."),
    Heading("Fit", "Processor time for tuning and every fit.", True),
    Heading("Predict", "Time to score 1,000 cases.", True),
)


def leaderboard_rows(study: Study, chosen: str | None, is_training: bool) -> list[list[Cell]]:
    """Finished models in their order of merit, then those that failed or are still to come."""
    rows = [_finished(study, result, result.name == chosen) for result in study.ranked]
    waiting = dict.fromkeys(study.pending, ("training…" if is_training else "not trained", "muted", ""))
    for name, (standing, tone, why) in (
        {name: ("failed", "bad", why) for name, why in study.failures.items()} | waiting
    ).items():
        blanks = [Cell("")] * len(METRICS)
        label = Cell(
            label_of(name), detail=standing, help=why, swatch=study.color(name), tone="muted", detail_tone=tone
        )
        rows.append([label, *blanks, Cell(why, tone=tone), Cell(""), Cell("")])
    return rows


def _finished(study: Study, result: Result, is_chosen: bool) -> list[Cell]:
    standing, summary, comparison = study.standing(result.name), result.summary, study.comparisons.get(result.name)
    gap = ""
    if comparison and comparison.interval:
        difference = formats.with_interval(
            comparison.difference, comparison.interval, partial(formats.figure, digits=4)
        )
        gap = f"{study.plan.criterion.label} against the winner: {difference}"
    is_leader, about = result.name == study.leader, family(result.name).help if result.kind == "model" else ""
    standing = ", ".join(filter(None, (standing, ("chosen" if is_chosen and not is_leader else ""))))
    tone = (
        "warning"
        if standing == "no clear skill"
        else "good"
        if is_leader
        else "ink"
        if standing.startswith("not")
        else "muted"
    )
    calibration = "" if result.kind != "model" else f"calibration: {result.calibration}"
    settings = "an existing score" if result.kind == "score" else result.chosen_settings
    return [
        Cell(result.label, None, standing, f"{about}\n{gap}".strip(), study.color(result.name), "ink", tone, is_chosen),
        *(
            Cell(
                formats.figure(value),
                value,
                formats.interval(summary.intervals[key]),
                bold=is_leader and key == study.plan.criterion.key,
            )
            for key in METRICS
            for value in [summary.values[key]]
        ),
        Cell(
            settings,
            detail=calibration,
            help="\n".join([result.all_settings, *result.notes]).strip(),
        ),
        *(Cell(formats.duration(seconds), seconds) for seconds in (result.fit_seconds, result.predict_seconds)),
    ]
