"""ROC, precision-recall and calibration charts, for models side by side or for each class against the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats
from workbench.core.evaluation.calibration import Reliability
from workbench.core.evaluation.ranking import Ranking
from workbench.core.evaluation.scored import Scored
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Bars, Chart, Line, Mark, Points, Rule, class_color, diagonal

type Restating = Callable[[Floats], Floats]  # takes probabilities to the scale that thresholds are shown on
_GRID = np.unique(np.concatenate((np.linspace(0, 1, 301), np.geomspace(1e-4, 0.05, 60))))
_HISTOGRAM_HEIGHT = 0.16  # of the calibration chart


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    color: str
    scored: Scored
    chosen: bool = False  # drawn heavier and on top

    def shown(self, scores: Floats, restated: Restating) -> Floats:
        return restated(scores) if self.scored.is_probability else scores

    def line(self, x: Floats, y: Floats, figure: float | None = None, **details: Floats) -> Line:
        label = self.label if figure is None else f"{self.label} {formats.figure(figure)}"
        return Line(x, y, width=2.5 if self.chosen else 1.4, details=details, color=self.color, label=label)


def class_series(scored: Scored, classes: Sequence[str]) -> list[Series]:
    """Each class against the rest, ready for any chart here."""
    return [Series(name, class_color(index), scored.versus_rest(index)) for index, name in enumerate(classes)]


def drawable(series: Sequence[Series]) -> list[Series]:
    """Those with rows of two classes or more, the chosen one last."""
    varied = (each for each in series if len(each.scored) and each.scored.truth.min() < each.scored.truth.max())
    return sorted(varied, key=lambda each: each.chosen)


def share_axis(title: str) -> Axis:
    return Axis(title, "percent", (0, 1))


def roc_chart(series: Sequence[Series], restated: Restating = np.asarray) -> Chart:
    lines = []
    for each in drawable(series):
        if each.scored.is_binary:
            ranking = each.scored.ranking
            thresholds = np.append(np.nan, ranking.scores[ranking.outline[1:] - 1])
            lines.append(each.line(*_roc(ranking), ranking.roc_auc, Threshold=each.shown(thresholds, restated)))
        else:
            area, recall = _mean_curve(each.scored, lambda r: (r.roc_auc, np.interp(_GRID, *_roc(r))))
            lines.append(each.line(np.append(0, _GRID), np.append(0, recall), area))
    subtitle = "Nearer the top left is better. The figure is the area under the curve." + _averaging(series)
    x, y = share_axis("False-alarm rate"), share_axis("Recall")
    return Chart("ROC curve", x, y, (diagonal(), *lines), subtitle=subtitle)


def pr_chart(series: Sequence[Series], restated: Restating = np.asarray) -> Chart:
    lines, prevalences = [], set()
    for each in drawable(series):
        if each.scored.is_binary:
            ranking = each.scored.ranking
            prevalences.add(ranking.positives / len(each.scored))
            # Each precision holds over the recall that it adds, so the area under the steps is the average precision.
            recall, precision = (np.repeat(values, 2) for values in _pr(ranking))
            thresholds = np.repeat(ranking.scores[ranking.outline[1:] - 1], 2)
            lines.append(
                each.line(
                    np.append(0, recall[:-1]),
                    precision,
                    ranking.average_precision,
                    Threshold=each.shown(thresholds, restated),
                )
            )
        else:
            average, precision = _mean_curve(each.scored, lambda r: (r.average_precision, _precision_on_grid(r)))
            lines.append(each.line(_GRID, precision, average))
    guessing = [Rule(y=prevalences.pop(), label="Guessing", color="muted")] if len(prevalences) == 1 else []
    subtitle = "Nearer the top right is better. The figure is the average precision." + _averaging(series)
    x, y = share_axis("Recall"), share_axis("Precision")
    return Chart("Precision and recall", x, y, (*guessing, *lines), subtitle=subtitle)


def calibration_chart(series: Sequence[Series]) -> Chart:
    """The chosen series, or the only one, has intervals and a histogram of its predictions along the bottom."""
    shown = [each for each in drawable(series) if each.scored.is_probability]
    marks: list[Mark] = []
    top, featured = 0.0, None
    for each in shown:
        binary = each.scored if each.scored.is_binary else each.scored.confidence()
        bins, in_front = Reliability.of(binary), each.chosen or len(shown) == 1
        low, high = np.array(bins.bounds()).T
        top = max(top, bins.predicted.max(), (high if in_front else bins.observed).max())
        featured = binary if in_front else featured
        hover = tuple(
            f"{each.label}: {formats.counted(size, 'case')} given {formats.percent(predicted)}, "
            f"observed {formats.with_interval(observed, bounds, formats.percent)}"
            for size, predicted, observed, bounds in zip(
                bins.sizes, bins.predicted, bins.observed, bins.bounds(), strict=True
            )
        )
        marks.append(each.line(bins.predicted, bins.observed))
        marks.append(
            Points(
                bins.predicted,
                bins.observed,
                size=7 if in_front else 5,
                y_interval=(low, high) if in_front else None,
                hover=hover,
                color=each.color,
            )
        )
    top = min(np.ceil(top * 1.1 * 20) / 20, 1) or 1
    subtitle = "Points on the diagonal mean that the probabilities can be taken at their word."
    if featured:
        marks.insert(0, _predictions(featured, top))
        subtitle += " The bars show where the cases lie."
    several = any(not each.scored.is_binary for each in shown)
    x = Axis("Probability of the likeliest class" if several else "Predicted probability", "percent", (0, top))
    y = Axis("Share right" if several else "Observed rate", "percent", (0, top))
    return Chart("Calibration", x, y, (diagonal(), *marks), subtitle=subtitle)


def before_and_after_chart(before: Scored, after: Scored, color: str) -> Chart:
    """One model's calibration before and after its calibrator. A raw score that is no probability is left out."""
    return calibration_chart(
        [Series("Before calibration", "muted", before), Series("After calibration", color, after, chosen=True)]
    )


def _predictions(scored: Scored, top: float) -> Bars:
    """The last bar also holds the few cases beyond the axis."""
    counts, edges = np.histogram(np.minimum(scored.score, top), 40, (0, top))
    hover = tuple(
        f"{formats.counted(count, 'case')} from {formats.interval(bounds, formats.percent)}"
        for count, bounds in zip(counts, zip(edges[:-1], [*edges[1:-1], 1], strict=True), strict=True)
    )
    heights = counts / counts.max() * top * _HISTOGRAM_HEIGHT
    return Bars((edges[:-1] + edges[1:]) / 2, heights, thickness=top / 44, opacity=0.3, hover=hover, color="muted")


def _roc(ranking: Ranking) -> tuple[Floats, Floats]:
    return ranking.fp[ranking.outline] / ranking.negatives, ranking.tp[ranking.outline] / ranking.positives


def _pr(ranking: Ranking) -> tuple[Floats, Floats]:
    cuts = ranking.outline[1:]
    return ranking.tp[cuts] / ranking.positives, ranking.precision[cuts - 1]


def _precision_on_grid(ranking: Ranking) -> Floats:
    recall, precision = _pr(ranking)
    return precision[np.searchsorted(recall, _GRID)]


def _mean_curve(scored: Scored, curve: Callable[[Ranking], tuple[float, Floats]]) -> tuple[float, Floats]:
    figures, heights = zip(*(curve(scored.class_ranking(index)) for index in np.unique(scored.truth)), strict=True)
    return float(np.mean(figures)), np.mean(heights, axis=0)


def _averaging(series: Sequence[Series]) -> str:
    several = any(not each.scored.is_binary for each in series)
    return " Each curve is the mean of every class against the rest." if several else ""
