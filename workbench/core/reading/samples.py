"""The tables that come with the program."""

from dataclasses import dataclass
from pathlib import Path

from workbench.core.base import resource
lazy from workbench.core.base import Progress
lazy from workbench.core.reading.editing import set_role
lazy from workbench.core.reading.reader import read_table
lazy from workbench.core.table import Role, Table


@dataclass(frozen=True)
class Sample:
    file: str
    title: str
    description: str
    target: str
    credit: str
    scores: tuple[str, ...] = ()
    later: str = ""  # a file of new rows to score

    @property
    def path(self) -> Path:
        return resource("samples", self.file)


SAMPLES = (
    Sample(
        "hospital.csv",
        "Hospital readmission",
        "Which patients return within 30 days? Repeat visits, dates, laboratory gaps and an existing risk score.",
        "readmitted",
        "Synthetic: no real patients",
        scores=("risk_score",),
    ),
    Sample(
        "credit.csv",
        "Credit applications",
        "Which loans will default? A missed default costs far more than a good applicant turned away.",
        "defaulted",
        "Synthetic: no real applicants",
    ),
    Sample(
        "wine.csv",
        "Wine cultivars",
        "Three cultivars, told apart by 13 chemical measurements. Small, and good for seeing boundaries.",
        "cultivar",
        "Forina and others; Aeberhard (UCI)",
    ),
    Sample(
        "breast_cancer.csv",
        "Breast cancer",
        "Malignant or benign, from 30 closely related measurements of cell nuclei.",
        "diagnosis",
        "Wolberg, Street and Mangasarian (UCI)",
    ),
    Sample(
        "appointments.csv",
        "Missed appointments",
        "Whom should a clinic phone next week? A raw export, whose best columns have yet to be made.",
        "no_show",
        "Synthetic: no real patients",
        later="appointments_next_week.csv",
    ),
)


def later_rows(file: str) -> Path | None:
    """The new rows that come with the sample of this name."""
    return next((resource("samples", each.later) for each in SAMPLES if each.file == file and each.later), None)


def read_sample(sample: Sample, progress: Progress | None = None) -> Table:
    # Imported here, because the start page lists the samples before NumPy is loaded.
    table = set_role(read_table(sample.path, progress=progress), [sample.target], Role.TARGET)
    return set_role(table, sample.scores, Role.SCORE)
