"""The seven classic models against the plain scikit-learn recipe, whole processes"""

import sys

from tests.benchmarks.measuring import SHARED, WORKBENCH, process, show
from tests.benchmarks.quality import CLASSICS
from tests.benchmarks.tables import table

COMPARED = {
    "bank": ("bank-full.csv", "y", "yes", "--sep", ";"),
    "adult": ("adult.csv", "income", ">50K"),
    "german-credit": ("german-credit.csv", "default", "2"),
    "Telco": ("Telco-Customer-Churn.csv", "Churn", "Yes", "--ignore", "customerID"),
}


def main(arguments):
    if not SHARED.is_dir():
        return print("Skipped: the recipe and the public data are not in ../shared.")
    data, recipe, columns = SHARED / "data", SHARED / "bench" / "plain_recipe.py", {}
    for name, (file, target, positive, *options) in COMPARED.items():
        words, tries = (data / file, "--target", target, "--positive", positive), 2 if name in ("bank", "adult") else 7
        ours, memory = process(*WORKBENCH, "run", *words, "--final-test", "--models", CLASSICS, tries=tries)
        plain, _ = process(sys.executable, recipe, *words, *options, tries=tries)
        columns[name] = {"workbench, s": ours, "peak MB": memory, "recipe, s": plain, "times faster": plain / ours}
        if arguments.intel_python:
            intel, _ = process(arguments.intel_python, recipe, *words, *options, "--intel", tries=tries)
            columns[name] |= {"Intel build, s": intel, "times faster than that": intel / ours}
    show("Best of several runs", columns)

    larger = {
        "diabetes": (data / "diabetic_data.csv.gz", "--target", "readmitted", "--positive", "<30"),
        "letters": (data / "letterdata.csv", "--target", "letter"),
        "1,000,000 rows": (table("tall", arguments.folder), "--target", "y"),
    }
    runs, bar = (
        {
            name: process(*WORKBENCH, "run", *words, "--final-test", "--models", CLASSICS)
            for name, words in larger.items()
        },
        columns["bank"]["recipe, s"],
    )
    figures = {
        name: {"workbench, s": seconds, "peak MB": memory, "share of the recipe's time on bank": seconds / bar}
        for name, (seconds, memory) in runs.items()
    }
    return show("One run", figures)
