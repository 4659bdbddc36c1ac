"""How the model and the rule were chosen."""

from itertools import product

from workbench.core.decision import scenario_grid, uncertainty, wording
from workbench.core.evaluation import METRICS, Summary
from workbench.core.models import family, label_of
from workbench.core.presentation import TextTable, formats
from workbench.core.presentation.documents import Block, Bullets, Facts, Subheading, note, tabulation
from workbench.core.project import Project
from workbench.core.study import board_sentences, board_table, decision_board, price_of_readability

_CALIBRATIONS = {
    "none": "None: the model’s own probabilities are used",
    "sigmoid": "A sigmoid (Platt scaling), fitted on held-out development rows",
    "isotonic": "Isotonic regression, fitted on held-out development rows",
    "temperature": "A temperature and class offsets, fitted on held-out development rows",
}


def model_facts(project: Project) -> list[tuple[str, str]]:
    study, result = project.trained_study, project.result
    if result.kind != "model":
        return [("Model", f"The existing score “{result.label}”"), ("Selection", _selection(project))]
    price = price_of_readability(study, project.policy)
    return [
        ("Model", f"{result.label}. {family(result.name).help}"),
        ("Settings", result.all_settings),
        ("Calibration", _CALIBRATIONS[result.calibration]),
        ("Selection", _selection(project)),
        *([("Readability", price.sentence)] if price else []),
        ("Fitted on", f"{len(study.development):,} development rows"),
    ]


def _selection(project: Project) -> str:
    study = project.trained_study
    if project.model == study.leader:
        return study.selection
    return f"{study.selection} The analyst chose {project.result.label} instead."


def candidate_blocks(project: Project) -> list[Block]:
    study = project.trained_study
    figures = tuple(
        (each.label, *(_figure(each.summary, key) for key in METRICS), study.standing(each.name))
        for each in study.ranked
    )
    settings = [(each.label, each.all_settings, each.calibration) for each in study.models]
    settings += [(label_of(name), "Failed to train", "") for name in study.failures]
    return [
        Subheading("The candidates, on the development rows"),
        tabulation(TextTable(("Model", *(each.label for each in METRICS.values()), "Standing"), figures)),
        note("" if study.pending else "Standing is by a paired comparison with the winner.", study.optimism),
        *_by_decision(project),
        tabulation(TextTable(("Model", "Settings", "Calibration"), tuple(settings))),
        Subheading("Shortcuts and notes"),
        Bullets(tuple(study.shortcuts) or ("None: every model was tuned and fitted in full.",)),
    ]


def _by_decision(project: Project) -> list[Block]:
    study, policy = project.trained_study, project.policy
    if not (board := decision_board(study, policy)):
        return []
    return [tabulation(board_table(study, board)), note(*board_sentences(study, policy, board))]


def _figure(summary: Summary, key: str) -> str:
    return formats.with_interval(summary.values[key], summary.intervals[key])


def decision_blocks(project: Project) -> list[Block]:
    decision, scored, classes = project.decision, project.scored, project.trained_study.classes
    policy, blocks = decision.policy, list[Block]()
    facts = [("Rule", wording.rule_sentence(decision.rule, classes, scored.is_probability))]
    if decision.is_binary:
        threshold = decision.rule.threshold
        facts += [
            ("Aim", wording.aim_sentence(decision)),
            ("Threshold", "None: only the capacity limits" if threshold is None else repr(threshold)),
            ("Costs", wording.cost_sentence(policy) or "None were given."),
            ("Capacity", str(policy.capacity or "No limit")),
        ]
    elif policy.class_costs:
        costs = [
            (truth, decided, formats.amount(policy.class_costs[i][j]))
            for (i, truth), (j, decided) in product(enumerate(classes), repeat=2)
            if policy.class_costs[i][j] != (i != j)
        ]
        facts.append(("Costs", "An error costs 1 and a right decision 0" + (", except as below." if costs else ".")))
        if costs:
            blocks.append(tabulation(TextTable(("True class", "Called", "Cost"), tuple(costs))))
    if project.final and (found := wording.findings(scored, decision, classes, uncertainty(scored, decision))):
        blocks += [Subheading("On the development rows, where the rule was fixed"), Bullets(tuple(found))]
    if project.scenarios:
        grid = scenario_grid(project.scenarios, project.series, project.result.name, classes)
        blocks += [Subheading("Scenarios that were considered, on the development rows"), tabulation(grid)]
    return [Facts(tuple(facts)), *blocks]
