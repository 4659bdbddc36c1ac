"""The numerics that are the workbench's own, beside scikit-learn's"""

import warnings
from time import process_time

import numpy as np
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from tests.support import synthetic, table_of
from workbench.core.features import training_design
from workbench.core.models import Calibrator, Training, family


def main(arguments):
    print("| Tuning in one fold | CPU-s, ours | scikit-learn | Greatest gap in log loss |\n|---|--:|--:|--:|")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for classes in (2, 5):
            training, held_out, truth = _fold(classes)
            for name, oracle in _oracles(classes):
                model = family(name)
                candidates = model.candidates(training, {})
                ours, own = _timed(_tried(model, training, held_out, candidates))
                fits = (oracle(each).fit(training.matrix, training.truth) for each in candidates)
                theirs, other = _timed(each.predict_proba(held_out.matrix) for each in fits)
                gap = max(abs(_loss(a, truth) - _loss(b, truth)) for a, b in zip(ours, theirs, strict=True))
                print(f"| `{name}`, {classes} classes | {own:.2f} | {other:.2f} | {gap:.4f} |")
        _sigmoid()


def _fold(classes):
    frame, random = synthetic(25_000, classes), np.random.default_rng(0)
    for place in range(8):
        frame[f"code {place}"] = np.char.add("level ", (20 * random.random(len(frame)) ** 3).astype(int).astype(str))
    table, truth = table_of(frame), np.unique(frame.outcome, return_inverse=True)[1]
    design = training_design(table.take(slice(20_000)), frame.columns.drop("outcome"), truth[:20_000])
    held_out = design.encoder.encode(table.take(slice(20_000, None)))
    return Training(design, truth[:20_000], tuple(map(str, range(classes)))), held_out, truth[20_000:]


def _tried(model, training, held_out, candidates):
    for scores in model.trials(training, held_out, candidates):
        yield softmax(scores, axis=1)


def _oracles(classes):
    warm = LogisticRegression(solver="newton-cholesky" if classes == 2 else "lbfgs", warm_start=True, max_iter=1000)
    yield "logistic", lambda given: warm.set_params(alpha=1 / given["C"])
    yield "lda", lambda given: LinearDiscriminantAnalysis("lsqr", given["shrinkage"])
    yield "qda", lambda given: QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=given["shrinkage"], tol=0)


def _sigmoid():
    """Each of 24 candidates is judged as calibrated."""
    random = np.random.default_rng(0)
    margins = random.normal(size=(24, 1)) ** 2 * (signal := random.normal(size=5000)) + random.normal(size=(24, 5000))
    truth = (signal + random.logistic(size=5000) > 0).astype(int)
    scores = [np.column_stack([0 * each, each]) for each in margins]
    ours, own = _timed(np.exp(Calibrator.fit("sigmoid", each, truth)(each)) for each in scores)
    fits = ((LogisticRegression(alpha=1e-9).fit(each[:, 1:], truth), each) for each in scores)
    theirs, other = _timed(fit.predict_proba(each[:, 1:]) for fit, each in fits)
    gap = max(abs(_loss(a, truth) - _loss(b, truth)) for a, b in zip(ours, theirs, strict=True))
    print(f"| Sigmoid calibration | {own:.2f} | {other:.2f} | {gap:.4f} |")


def _timed(work):
    start = process_time()
    return list(work), process_time() - start


def _loss(probabilities, truth):
    return -np.log(np.maximum(probabilities[np.arange(len(truth)), truth], 1e-15)).mean()
