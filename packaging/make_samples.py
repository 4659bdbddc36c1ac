"""Writes resources/samples. The hospital and credit tables are synthetic; the other two come with scikit-learn."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.datasets import load_breast_cancer, load_wine

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "samples"
Levels = dict[str, tuple[float, float]]  # each level's share, and what it adds to the log-odds

DIAGNOSES: Levels = {
    "Heart failure": (0.17, 0.7),
    "COPD": (0.12, 0.5),
    "Kidney disease": (0.08, 0.45),
    "Sepsis": (0.09, 0.3),
    "Diabetes": (0.12, 0.1),
    "Pneumonia": (0.16, 0.0),
    "Stroke": (0.09, -0.1),
    "Joint replacement": (0.17, -0.9),
}
INSURANCE: Levels = {"Public": (0.55, 0.1), "Private": (0.37, -0.15), "Uninsured": (0.08, 0.35)}
DESTINATIONS: Levels = {
    "Home": (0.58, -0.2),
    "Home with care": (0.19, 0.15),
    "Nursing facility": (0.14, 0.45),
    "Rehabilitation": (0.07, 0.0),
    "Left against advice": (0.02, 1.2),
}
PURPOSES: Levels = {
    "Car": (0.28, -0.2),
    "Debt consolidation": (0.27, 0.3),
    "Home improvement": (0.2, -0.15),
    "Education": (0.1, 0.0),
    "Small business": (0.08, 0.7),
    "Other": (0.07, 0.1),
}
HOUSING: Levels = {"Mortgage": (0.42, -0.15), "Rent": (0.4, 0.3), "Own": (0.18, -0.3)}


def draw(random: np.random.Generator, levels: Levels, size: int) -> tuple[np.ndarray, np.ndarray]:
    shares, effects = np.array(list(levels.values())).T
    chosen = random.choice(len(levels), size, p=shares)
    return np.array(list(levels))[chosen], effects[chosen]


def outcome(random: np.random.Generator, log_odds: np.ndarray, prevalence: float) -> np.ndarray:
    shift = brentq(lambda shift: expit(log_odds + shift).mean() - prevalence, -20, 20)
    return np.where(random.random(len(log_odds)) < expit(log_odds + shift), "yes", "no")


def with_gaps(random: np.random.Generator, values: np.ndarray, share: float) -> np.ndarray:
    return np.where(random.random(len(values)) < share, np.nan, values)


def hospital(rows: int = 12_000, patients: int = 14_000, weeks: int = 26) -> pd.DataFrame:
    random = np.random.default_rng(1)
    frailty = random.normal(size=patients)
    patient = random.choice(patients, rows, p=np.exp(0.6 * frailty) / np.exp(0.6 * frailty).sum())
    frail = frailty[patient]
    age = np.clip(random.normal(63 + 5 * frailty, 15), 18, 99)[patient]
    insurance, insurance_effect = (each[patient] for each in draw(random, INSURANCE, patients))
    diagnosis, diagnosis_effect = draw(random, DIAGNOSES, rows)
    destination, destination_effect = draw(random, DESTINATIONS, rows)
    earlier = random.poisson(np.exp(0.55 * frail - 0.7))
    stay = 1 + random.negative_binomial(3, 3 / (3 + np.exp(1.2 + 0.2 * frail + 0.3 * diagnosis_effect)))
    haemoglobin = random.normal(12.8 - 0.5 * frail, 1.5)
    creatinine = np.exp(random.normal(0.12 * frail + 0.7 * (diagnosis == "Kidney disease"), 0.3))
    sodium = random.normal(139 - 0.6 * frail, 3.6)
    hba1c = 4.6 + np.exp(random.normal(0.1 + 1.1 * (diagnosis == "Diabetes"), 0.4))
    plain_risk = 0.33 * np.minimum(earlier, 5) + 0.4 * np.log(stay) + 0.012 * age + 0.5 * diagnosis_effect
    log_odds = plain_risk + 0.5 * diagnosis_effect + insurance_effect + destination_effect + 0.2 * frail
    log_odds += 0.3 * np.maximum(12 - haemoglobin, 0) + 0.016 * (sodium - 139) ** 2 + 0.06 * hba1c
    log_odds += np.log(creatinine) * (0.4 + 1.1 * (diagnosis == "Heart failure"))
    bands = np.array(["18-39", "40-54", "55-64", "65-74", "75-84", "85+"])
    return pd.DataFrame(
        {
            "patient_id": [f"P{number:05d}" for number in patient + 1],
            "admission_date": np.datetime64("2025-01-06") + np.sort(random.integers(7 * weeks, size=rows)),
            "sex": random.choice(["Female", "Male"], patients)[patient],
            "age_band": bands[np.digitize(age, [40, 55, 65, 75, 85])],
            "insurance": insurance,
            "diagnosis": diagnosis,
            "discharge_destination": destination,
            "length_of_stay": stay,
            "prior_admissions": earlier,
            "medications": random.poisson(np.exp(1.8 + 0.22 * frail)),
            "haemoglobin": with_gaps(random, haemoglobin.round(1), 0.06),
            "creatinine": with_gaps(random, creatinine.round(2), 0.09),
            "sodium": with_gaps(random, sodium.round(), 0.05),
            "hba1c": np.where(diagnosis == "Diabetes", hba1c.round(1), with_gaps(random, hba1c.round(1), 0.6)),
            "risk_score": expit(plain_risk + random.normal(-3.8, 0.35, rows)).round(3),
            "readmitted": outcome(random, log_odds, 0.12),
        }
    )


def credit(rows: int = 5_000) -> pd.DataFrame:
    random = np.random.default_rng(2)
    care = random.normal(size=rows)
    age = np.clip(19 + random.gamma(3.5, 6.5, rows), 19, 80).astype(int)
    income = np.exp(random.normal(10.3 + 0.008 * age + 0.1 * care, 0.45))
    amount = np.clip(income * np.exp(random.normal(-1.5, 0.6, rows)), 500, 80_000)
    employed = np.minimum(random.exponential(6, rows), age - 18)
    debt, utilisation = expit(random.normal(-1 - 0.3 * care, 0.6)), expit(random.normal(-0.4 - 0.7 * care, 1))
    late = random.poisson(np.exp(-1 - 0.7 * care))
    term = random.choice([12, 24, 36, 48, 60], rows, p=[0.1, 0.2, 0.35, 0.15, 0.2])
    purpose, purpose_effect = draw(random, PURPOSES, rows)
    housing, housing_effect = draw(random, HOUSING, rows)
    log_odds = purpose_effect + housing_effect + 0.45 * np.minimum(late, 4) + 1.8 * utilisation**2 + 0.012 * term
    log_odds += 7 * debt * np.minimum(amount / income, 1) + 0.7 * (employed < 1) - 0.5 * np.log(income) - 0.25 * care
    return pd.DataFrame(
        {
            "application_id": [f"A{number:05d}" for number in range(1, rows + 1)],
            "age": age,
            "sex": random.choice(["Female", "Male"], rows),
            "housing": housing,
            "annual_income": with_gaps(random, income.round(-2), 0.04),
            "years_employed": with_gaps(random, employed.round(1), 0.03),
            "purpose": purpose,
            "loan_amount": amount.round(-2),
            "term_months": term,
            "debt_to_income": debt.round(3),
            "credit_utilisation": utilisation.round(3),
            "late_payments": late,
            "defaulted": outcome(random, log_odds, 0.18),
        }
    )


def wine() -> pd.DataFrame:
    data = load_wine(as_frame=True)
    return data.data.assign(cultivar=np.array(["A", "B", "C"])[data.target])


def breast_cancer() -> pd.DataFrame:
    data = load_breast_cancer(as_frame=True)
    return data.data.rename(columns=lambda name: name.replace(" ", "_")).assign(
        diagnosis=data.target_names[data.target]
    )


if __name__ == "__main__":
    for make in (hospital, credit, wine, breast_cancer):
        make().to_csv(FOLDER / f"{make.__name__}.csv", index=False, float_format="%.10g", lineterminator="\n")
