"""The self-test: the whole job on a sample, in the real window."""

from collections.abc import Iterator
from pathlib import Path

from workbench.command import run_command
from workbench.core.card import CARD_FORMATS
from workbench.core.models import CATALOGUE
from workbench.core.reading import SAMPLES, read_table
from workbench.core.scoring import SHEET_FORMATS, score_file
from workbench.core.workflow import Deployment, save_project
from workbench.gui.pilot import piloted
from workbench.gui.steps import STEPS


def self_test(folder: Path) -> Iterator[str]:
    """Names each step once it has worked, and raises RuntimeError at the first that does not."""
    sample, saved = SAMPLES[0], folder / "self-test.cwb"
    with piloted(folder) as pilot:
        state = pilot.state
        pilot.open(sample)
        yield f"opened {sample.file}"

        state.set_plan("Choose the models", models=tuple(CATALOGUE))
        pilot.train()
        assert state.project
        study = state.project.trained_study
        _require(len(study.models) == len(CATALOGUE), f"some models failed: {study.failures}")
        yield f"trained {len(study.models)} models"

        for step in STEPS:
            pilot.visit(step)
        pilot.visit("card").test.click()
        pilot.settle()
        _require(state.project.final and pilot.visit("card").sheets.pages, "there is no tested card")
        yield "drew every page, and ran the final test"

        before = state.project.scored.probabilities
        save_project(state.project, saved)
        pilot.open(saved)
        _require((state.project.scored.probabilities == before).all(), "the reopened project differs")
        yield "saved and reopened the project"

        deployment, rows = Deployment(state.project), len(state.project.table)
        for suffix in SHEET_FORMATS:
            scored = folder / f"scored{suffix}"
            score_file(deployment.scorer, sample.path, scored)
            _require(len(read_table(scored)) == rows, f"{scored.name} has lost rows")
        _require(not deployment.monitoring(sample.path).drifted, "the sample has drifted from itself")
        yield f"scored and monitored {rows:,} rows"

        accented = "name;größe\n" + "Zürich;1,5\nKöln;2,5\n" * 5
        (folder / "accents.csv").write_bytes(accented.encode("cp1252"))
        _require("größe" in read_table(folder / "accents.csv"), "a Windows code page is misread")
        yield "read a file in a Windows code page"

        cards = [folder / f"card{suffix}" for suffix in CARD_FORMATS]
        deployment.write_card(cards, run_command)
        _require(all(card.stat().st_size for card in cards), "a card is empty")
        yield f"wrote {', '.join(card.name for card in cards)}"


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise RuntimeError(otherwise)
