"""Makes the manual's pictures and sample card again, from the real window. With no screen, run it under xvfb-run."""

from pathlib import Path
from tempfile import TemporaryDirectory

from workbench import Analysis
from workbench.core.presentation.documents import to_pictures
from workbench.core.reading import SAMPLES
from workbench.gui import theme
from workbench.gui.pilot import Pilot, piloted

DOCS = Path(__file__).resolve().parent.parent / "docs"
PICTURES = DOCS / "pictures"
CARD_TEXT = {
    "title": "Who gets a call after discharge",
    "intended_use": "Choosing the 200 discharged patients whom nurses phone each week.",
    "out_of_scope": "Any real patient: the data is synthetic.",
    "data_origin": "The synthetic hospital sample that comes with the workbench.",
}


def shoot(pilot: Pilot, name: str) -> None:
    pilot.settle()
    pilot.window.grab().save(str(PICTURES / f"{name}.png"))


def hospital(pilot: Pilot) -> None:
    state = pilot.state
    pilot.open(SAMPLES[0])
    shoot(pilot, "data")
    pilot.train()
    shoot(pilot, "models")
    decide = pilot.visit("decide")
    decide.form.slots.enter("200")
    shoot(pilot, "decide")
    subgroups = pilot.visit("subgroups")
    subgroups.by.choose("age_band")
    subgroups.on_card.click()
    shoot(pilot, "subgroups")
    card = pilot.visit("card")
    for key, text in CARD_TEXT.items():
        card.fields[key].setPlainText(text)
    card.test.click()
    shoot(pilot, "card")
    analysis = Analysis(state.project)
    analysis.write_card(DOCS / "sample-card.pdf")
    (PICTURES / "sample-card.png").write_bytes(to_pictures(analysis.card().document, 96)[0])


def appointments(pilot: Pilot) -> None:
    pilot.open(SAMPLES[4])
    page = pilot.visit("prepare")
    page.suggestions.buttons[0].click()
    pilot.settle()
    page.steps.rows[0].edit.click()
    shoot(pilot, "prepare")


def wine(pilot: Pilot) -> None:
    theme.set_appearance("dark")
    pilot.open(SAMPLES[2])
    pilot.train()
    pilot.visit("boundaries")
    shoot(pilot, "boundaries")


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, piloted(Path(folder)) as pilot:
        pilot.window.resize(1440, 900)
        hospital(pilot)
        appointments(pilot)
        wine(pilot)
