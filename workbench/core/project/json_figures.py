"""A project as plain values, ready for JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from workbench.core.base import Notice
from workbench.core.decision import decision_json
from workbench.core.models import GivesMembers
from workbench.core.project.project import Project
from workbench.core.study import BASELINE, Development, Result, Study, board_json, decision_board, price_of_readability
from workbench.core.subgroups import Audit, GroupReport, find_proxies, group_rows, proxy_sentence, subgroup_json


def run_json(project: Project, least: int = 1) -> dict[str, Any]:
    """Subgroups of fewer than `least` cases are pooled or withheld."""
    is_independent, project = project.is_independent, project.as_tested()
    study, final = project.trained_study, project.final
    development = study.development
    split, recipe = development.split, project.runs[-1].preparation
    board = decision_board(study, project.policy)
    models = {result.name: _result(result, study) | board_json(board, result.name) for result in study.candidates}
    price, test = price_of_readability(study, project.policy), None
    if final:
        test = {"rows": len(final.rows)} | final.summary.as_json()
        test |= decision_json(final.scored, final.decision, study.classes)
        test["subgroups"] = list(map(subgroup_json, audits(project, True, least)))
        test["entities"] = _cohorts(project, True, least)
        test |= {"looks": len(project.looks), "independent": is_independent}
    return {
        "rows": sum(split.development) + sum(split.test),
        "classes": list(study.classes),
        "positive": development.target.positive,
        "features": list(development.features),
        "recipe": [] if recipe is None else [link.step.words for link in recipe.lineage.links],
        "split": asdict(split) | {"folds": len(development.folds), "judged_rows": len(development.held_out)},
        "metric": study.plan.criterion.key,
        "models": models | {name: {"error": why} for name, why in study.failures.items()},
        "version": project.ledger.version,
        "baseline": _result(study[BASELINE], study) | board_json(board, BASELINE),
        "selected": project.model,
        "selection": study.selection,
        "price_of_readability": price.as_json() if price else None,
        "nested": study.nested.as_json() if study.nested else None,
        "policy": decision_json(project.scored, project.decision, study.classes),
        "subgroups": list(map(subgroup_json, audits(project, False, least))),
        "entities": _cohorts(project, False, least),
        "test": test,
        "notices": [notice_json(notice) for notice in (*project.notices, *project.decision.messages)],
    }


def audits(project: Project, on_test: bool, least: int = 1) -> list[GroupReport]:
    """A report for each of the analysis's subgroups."""
    if not project.subgroups:
        return []
    table, scored, decision = project.judged(on_test)
    crossings = [[table[name] for name in names] for names in project.subgroups if all(name in table for name in names)]
    return [Audit(scored, group_rows(columns, least, scored.entities)).report(decision) for columns in crossings]


def proxies_of(development: Development, names: Sequence[str]) -> str:
    """A sentence on the features that stand in for these columns."""
    seen = development.table.take(development.sample(20_000))
    grouping = group_rows([seen[name] for name in names])
    return proxy_sentence(grouping, find_proxies(grouping, [seen[name] for name in development.features]))


def notice_json(notice: Notice) -> dict[str, object]:
    return {"code": notice.code, "column": notice.column, "message": notice.message, "severity": notice.severity}


def _cohorts(project: Project, on_test: bool, least: int) -> dict[str, object] | None:
    return {each.name: each.as_json() for each in project.cohorts(on_test, least)} or None


def _result(result: Result, study: Study) -> dict[str, object]:
    figures = result.summary.as_json()
    comparison = study.comparisons.get(result.name)
    figures["against_leader"] = asdict(comparison) if comparison else None
    if result.kind == "model":
        figures |= {
            "settings": result.settings,
            "tuned": list(result.tuned),
            "calibration": result.calibration,
            "fit_seconds": result.fit_seconds,
            "predict_seconds": result.predict_seconds,
        }
    if result.predictor and (blend := result.predictor.able(GivesMembers)):
        figures["weights"] = blend.member_weights
    return figures | {"notes": list(result.notes)}
