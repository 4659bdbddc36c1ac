"""The model card: one content model behind every format."""

import html
import platform
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import Any

import msgspec
from msgspec import Struct

from workbench.core.base import Progress
from workbench.core.card.caveats import Review, checklist, review
from workbench.core.card.data import evaluation_blocks, training_blocks
from workbench.core.card.explanation import working_blocks
from workbench.core.card.first_page import summary_section
from workbench.core.card.method import candidate_blocks, decision_blocks, model_facts
from workbench.core.card.options import PROMPTS
from workbench.core.card.provenance import provenance_caveats, provenance_facts
from workbench.core.card.results import metric_blocks, result_blocks, subgroup_blocks
from workbench.core.card.withholding import command_note, for_command, public_recipe, withheld
from workbench.core.presentation.documents import (
    Block,
    Bullets,
    Document,
    Facts,
    Paragraph,
    Section,
    Subheading,
    note,
    section,
)
from workbench.core.project import Project, audits, run_json, version_label
from workbench.core.subgroups import FAIRNESS_NOTE, LEAST_NAMED
from workbench.core.table import Role, names_a_trait
from workbench.version import __version__
lazy from workbench.core.presentation.documents import to_html

type Command = Callable[[Project], list[str]]  # the words after `workbench` that give its figures again
_LIBRARIES = ("numpy", "scipy", "scikit-learn")
_MOST_TRAITS = 3


class ModelCard(Struct, frozen=True, tag_field="format", tag="classifier-workbench-card-1"):
    """`figures` is the run's JSON, less whatever could point to an individual."""

    is_draft: bool
    data: str
    figures: dict[str, Any]
    document: Document

    def __repr__(self) -> str:
        return f"<ModelCard: {self.document.title}>"

    def _repr_html_(self) -> str:
        """For a notebook. The frame keeps the card's styles to itself."""
        page = html.escape(to_html(self.document))
        return f'<iframe sandbox srcdoc="{page}" title="Model card" width="100%" height="800" frameborder="0"></iframe>'


@dataclass(frozen=True)
class Evidence:
    """All of a card that is slow to make, and that the analyst's text does not change."""

    summary: Section
    review: Review
    model: list[tuple[str, str]]
    command: list[str]
    subgroups: tuple[str, ...]
    blocks: dict[str, list[Block]]
    figures: dict[str, Any]


def gather_evidence(project: Project, command: Command, progress: Progress) -> Evidence:
    facts, caveats = provenance_facts(project), provenance_caveats(project)
    shown = withheld(project)
    project = replace(shown, subgroups=shown.subgroups or _traits(shown))
    tested = project.as_tested()
    reports = audits(tested, True, LEAST_NAMED)
    found, blocks = review(project, reports, caveats), {}
    makers: dict[str, Callable[[], list[Block]]] = {
        "method": partial(candidate_blocks, tested),
        "decision": partial(decision_blocks, tested),
        "metrics": partial(metric_blocks, tested),
        "training": partial(training_blocks, tested),
        "evaluation": partial(evaluation_blocks, tested),
        "results": lambda: result_blocks(project) + subgroup_blocks(tested, reports),
        "workings": partial(working_blocks, tested, progress),
    }
    for name, make in makers.items():
        progress.check()
        blocks[name] = make()
    subgroups = tuple(report.grouping.title for report in reports if report.groups)
    words = command(for_command(project))
    return Evidence(
        summary_section(tested, found), found, model_facts(tested) + facts, words, subgroups, blocks, _figures(shown)
    )


def _traits(project: Project) -> tuple[tuple[str], ...]:
    """Columns such as sex and age, which are assessed unless the analyst has chosen others."""
    columns = (
        column
        for column in project.trained_study.development.table.columns
        if names_a_trait(column.name) and column.role in (Role.FEATURE, Role.IGNORED)
    )
    usable = [(each.name,) for each in columns if each.type.is_categorical or each.type.is_numeric]
    return tuple(usable[:_MOST_TRAITS])


def model_card(project: Project, evidence: Evidence) -> ModelCard:
    tested, blocks = project.as_tested(), evidence.blocks
    development, text = tested.trained_study.development, project.card_text

    def answers(*keys: str) -> tuple[tuple[str, str | None], ...]:
        return tuple((PROMPTS[key].label, text.get(key, "").strip() or None) for key in keys)

    versions = [f"Classifier Workbench {__version__}", f"Python {platform.python_version()}"]
    versions += [f"{name} {version(name)}" for name in _LIBRARIES]
    assessed = ("Subgroups assessed", ", ".join(evidence.subgroups) or "None")
    sections = (
        evidence.summary,
        section("Model details", Facts((*answers("owner"), *evidence.model)), *blocks["method"]),
        section("Intended use", Facts(answers("intended_use", "out_of_scope"))),
        section("The decision", *blocks["decision"]),
        section("Factors", Facts((*answers("affected_groups"), assessed))),
        section("Metrics", *blocks["metrics"]),
        section("Training data", Facts(answers("data_origin")), *blocks["training"]),
        section("Evaluation data", *blocks["evaluation"]),
        section("Quantitative analyses", *blocks["results"]),
        section("How the model works", *blocks["workings"]),
        section(
            "Ethical considerations",
            Facts(answers("human_review", "retention", "monitoring")),
            note(FAIRNESS_NOTE if evidence.subgroups else ""),
            note(
                "This card holds no individual’s row.",
                f"It names no group, level or value that fewer than {LEAST_NAMED} cases hold, other than the outcome.",
            ),
        ),
        section(
            "Caveats",
            Bullets(evidence.review.caveats),
            Subheading("Checks"),
            checklist(project, evidence.review),
        ),
        section(
            "Reproducing the figures",
            Facts((("Versions", ", ".join(versions)), ("Seed", str(tested.trained_study.plan.seed)))),
            Paragraph(shlex.join(["workbench", *evidence.command]), "command"),
            note("Run it in the folder that holds the table, saved under that name.", command_note(evidence.command)),
        ),
    )
    title = text.get("title", "").strip() or f"Predicting “{development.target.column}”"
    when = project.looks[-1].when if project.final and project.looks else project.log[-1].when if project.log else ""
    numbered = f"version {label}" if (label := version_label(project)) else ""
    subtitle = " · ".join(filter(None, (tested.result.label, numbered, development.table.name, when[:10])))
    is_sound = bool(project.final) and project.is_independent
    status = "Tested once" if is_sound else "Tested, not independent" if project.final else "Draft"
    is_good = is_sound and not evidence.review.is_alarming
    document = Document("Model card", title, subtitle, status, "good" if is_good else "warning", sections)
    return ModelCard(project.final is None, development.table.name, evidence.figures, document)


def _figures(project: Project) -> dict[str, Any]:
    figures = run_json(project, LEAST_NAMED)
    del figures["notices"]
    figures["recipe"] = [step.words for step in public_recipe(project).steps]
    for part in filter(None, (figures["policy"], figures["test"])):
        (part.get("capacity") or {}).pop("periods", None)
    return msgspec.to_builtins(figures, enc_hook=lambda number: number.item())
