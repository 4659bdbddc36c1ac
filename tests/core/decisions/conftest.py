import numpy as np
import pytest

from workbench.core.evaluation import Scored


def _scored(truth, score, **more):
    score = np.asarray(score, float)
    return Scored(np.asarray(truth, int), np.column_stack((1 - score, score)), **more)


def _simulate(rows, seed=0, visits=1, days=None):
    """True probabilities at about 10% prevalence. An entity's visits share their risk, and mostly their outcome."""
    random = np.random.default_rng(seed)
    entities = np.arange(rows) // visits
    probability = 1 / (1 + np.exp(-random.normal(-2.7, 1.2, rows)[entities]))
    luck = np.where(random.random(rows) < 0.7, random.random(rows)[entities], random.random(rows))
    time = None if days is None else 18_995.0 + random.integers(0, days, rows)  # from Monday 3 January 2022
    return _scored(luck < probability, probability, entities=entities if visits > 1 else None, time=time)


def _several(rows, classes=3, seed=0):
    random = np.random.default_rng(seed)
    probabilities = random.dirichlet(np.linspace(0.4, 1, classes), rows)
    return Scored((probabilities.cumsum(axis=1) < random.random((rows, 1))).sum(axis=1), probabilities)


@pytest.fixture(scope="session")
def scored_from():
    return _scored


@pytest.fixture(scope="session")
def simulate():
    return _simulate


@pytest.fixture(scope="session")
def several():
    return _several
