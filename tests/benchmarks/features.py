"""Each feature from Python and from the command line"""

import workbench
from tests.benchmarks.measuring import WORKBENCH, apart, process, show, timed
from tests.benchmarks.tables import table
from workbench import Analysis
from workbench.core.base import Progress
from workbench.core.card import CARD_FORMATS, write_card
from workbench.core.decision import uncertainty
from workbench.core.explain import importance
from workbench.core.project import Project
from workbench.core.reading import read_table, set_role
from workbench.core.scoring import score_file
from workbench.core.table import Role


def from_python(path):
    seconds, saved = {}, path.with_suffix(".cwb")

    def step(name, work, *arguments):
        seconds[name], result = timed(work, *arguments)
        return result

    rows = step("open", read_table, path)
    project = step("train", Project(set_role(rows, ["y"], Role.TARGET)).trained)
    step("intervals", uncertainty, project.scored, project.decision)
    step("importance", importance, project.study, project.model, Progress())
    analysis = Analysis(step("final test", project.tested))
    card = step("card content", analysis.card)
    for suffix in CARD_FORMATS:
        step(f"card as {suffix}", write_card, card, path.with_suffix(suffix))
    step("save", analysis.save, saved)
    analysis = step("reopen", workbench.load, saved)
    step("score", score_file, analysis.scorer, path, path.with_suffix(".scored.csv"))
    step("monitor", analysis.monitor, path)
    return seconds


def from_commands(path):
    saved, model = path.with_suffix(".cwb"), path.with_suffix(".model")
    workbench.load(saved).without_data(allow_training_rows=True).save(model)
    return {
        "inspect": process(*WORKBENCH, "inspect", path),
        "run": process(*WORKBENCH, "run", path, "--target", "y", "--final-test"),
        "card": process(*WORKBENCH, "card", saved, "--out", path.with_suffix(".pdf")),
        "score": process(*WORKBENCH, "score", model, path, "--out", path.with_suffix(".scored.csv")),
        "monitor": process(*WORKBENCH, "monitor", model, path),
    }


def main(arguments):
    paths = {name: table(name, arguments.folder) for name in arguments.tables}
    show("Python, s", {name: apart(from_python, path) for name, path in paths.items()})
    runs = {name: from_commands(path) for name, path in paths.items()}
    for place, corner in enumerate(("Command, s", "Command, peak MB")):
        show(corner, {name: {command: pair[place] for command, pair in own.items()} for name, own in runs.items()})
