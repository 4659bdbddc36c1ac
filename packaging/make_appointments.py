"""Writes the synthetic appointments sample: a clinic's raw export, next week's bookings, and its list of clinics.

What predicts a miss is in no column: it is the wait since booking, and the patient's own earlier misses.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "samples"
FIRST_MONDAY = np.datetime64("2025-01-06")
DAY, MINUTE = np.timedelta64(1, "D"), np.timedelta64(1, "m")
CLINICS = pd.DataFrame(
    {
        "clinic": ["Ashford", "Brook Lane", "Castle Hill", "Dockside", "Elm Park", "Fairview"],
        "minutes_from_station": [5, 12, 25, 35, 8, 18],
        "free_parking": ["no", "yes", "yes", "no", "no", "yes"],
    }
)
VISIT_CODES = {1: 0.0, 2: -0.55, 3: 0.55, 4: -0.5, 5: 0.3}  # new, review, therapy, procedure, screening


def bookings(rows: int = 14_000, patients: int = 3_200, weeks: int = 27) -> pd.DataFrame:
    random = np.random.default_rng(3)
    need, forgetful = np.exp(random.normal(0, 0.7, patients)), random.normal(0, 1.15, patients)
    patient = random.choice(patients, rows, p=need / need.sum())
    age = np.clip(random.normal(48, 18, patients), 18, 95).astype(int)[patient]
    clinic = random.integers(len(CLINICS), size=patients)[patient]
    day = FIRST_MONDAY + DAY * np.sort(7 * random.integers(weeks, size=rows) + random.integers(5, size=rows))
    wait = np.where(random.random(rows) < 0.18, 0, np.ceil(random.gamma(1.5, 14, rows))).astype(int)
    booked = day - DAY * wait + MINUTE * random.integers(8 * 60, 17 * 60, rows)
    code = random.choice(list(VISIT_CODES), rows, p=[0.25, 0.35, 0.15, 0.1, 0.15])
    reminded = (wait > 2) & (random.random(rows) < 0.55)
    log_odds = -2.3 + forgetful[patient] + 0.032 * np.minimum(wait, 70) - 0.012 * (age - 48) - 0.3 * reminded
    log_odds += pd.Series(code).map(VISIT_CODES).to_numpy() + 0.012 * CLINICS.minutes_from_station.to_numpy()[clinic]
    missed = random.random(rows) < expit(log_odds - 2.5 * (wait == 0))
    return pd.DataFrame(
        {
            "appointment_id": [f"A{number:06d}" for number in range(100_001, 100_001 + rows)],
            "patient_id": [f"P{number:04d}" for number in patient + 1],
            "booked_at": pd.Series(booked).dt.strftime("%Y-%m-%d %H:%M"),
            "appointment_date": day,
            "clinic": CLINICS.clinic.to_numpy()[clinic],
            "visit_type": code,
            "age": age,
            "sex": random.choice(["F", "M"], patients, p=[0.58, 0.42])[patient],
            "sms_reminder": reminded.astype(int),
            "no_show": missed.astype(int),
        }
    )


def tables() -> dict[str, pd.DataFrame]:
    whole = bookings()
    is_next = whole.appointment_date > whole.appointment_date.max() - pd.Timedelta(days=5)
    return {
        "appointments": whole[~is_next],
        "appointments_next_week": whole[is_next].drop(columns="no_show"),
        "clinics": CLINICS,
    }


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(FOLDER / f"{name}.csv", index=False, lineterminator="\n")
