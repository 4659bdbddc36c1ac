"""Every public file opens with no options, and holds what pandas finds when it is told how to read it."""

import numpy as np
import pandas as pd
import pytest

from workbench.core.reading import read_table, require_settled

HEADLESS = {"header": None}
FILES = {
    "bank-full.csv": {"sep": ";"},
    "adult.data": HEADLESS,
    "adult-test.csv": HEADLESS,
    "ecoli.csv": HEADLESS,
    "ionosphere.csv": HEADLESS,
    "Default.xlsx": {"engine": "openpyxl"},
    "winequality-white.csv": {"sep": ";"},
    "diabetic_data.csv.gz": {"low_memory": False},
} | {
    f"{name}.csv": {}
    for name in (
        *("adult", "german-credit", "Telco-Customer-Churn", "Default", "Smarket", "aSAH", "iris", "penguins"),
        *("wisc_bc_data", "mushrooms", "letterdata"),
    )
}


@pytest.mark.filterwarnings("ignore:Workbook contains no default style")
@pytest.mark.parametrize("name", FILES)
def test_against_pandas(public_data, name):
    table, reader = read_table(public_data / name), pd.read_excel if name.endswith("xlsx") else pd.read_csv
    spacing = {} if name.endswith("xlsx") else {"skipinitialspace": True}
    frame = reader(public_data / name, keep_default_na=False, na_values=["?", "NA", ""], **spacing, **FILES[name])
    if name == "bank-full.csv":
        frame["pdays"] = frame.pdays.mask(frame.pdays == -1)  # never contacted
    require_settled(table)
    assert (len(table), len(table.columns)) == frame.shape
    for column, (_, series) in zip(table.columns, frame.items(), strict=True):
        assert (column.missing == series.isna()).all(), column.name
        if column.type.is_numeric:
            np.testing.assert_allclose(column.values, series, rtol=1e-12)
        else:
            assert len(column.levels) == series.nunique(), column.name
            assert column.type != "category" or series.dtype.kind != "f", column.name


@pytest.mark.parametrize(
    ("name", "column", "role"),
    [
        ("diabetic_data.csv.gz", "patient_nbr", "entity"),
        ("diabetic_data.csv.gz", "encounter_id", "ignored"),
        ("Telco-Customer-Churn.csv", "customerID", "ignored"),
        ("wisc_bc_data.csv", "id", "ignored"),
        ("Default.xlsx", "column_1", "ignored"),
        ("ionosphere.csv", "column_2", "ignored"),
        ("adult.csv", "fnlwgt", "feature"),
    ],
)
def test_roles(public_data, name, column, role):
    assert read_table(public_data / name)[column].role == role
