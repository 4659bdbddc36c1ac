"""Carrying out the one-click change that a notice offers."""

from dataclasses import replace

from workbench.core.base import Remedy
from workbench.core.models import GivesOdds, family_with
from workbench.core.project.project import Project
from workbench.core.reading import set_missing_marks, with_codes_kept
from workbench.core.table import Role


def remedied(project: Project, remedy: Remedy) -> Project:
    source, plan, column, values = project.source, project.plan, remedy.column or "", remedy.values
    match remedy.action:
        case "set_role":
            return project.with_role([column, *values[1:]], Role(values[0]))
        case "add_missing_mark":
            return project.with_source(set_missing_marks(source, column, source[column].spec.missing_marks + values))
        case "remove_missing_mark":
            marks = tuple(mark for mark in source[column].spec.missing_marks if mark not in values)
            return project.with_source(set_missing_marks(source, column, marks))
        case "keep_missing_codes":
            return project.with_source(with_codes_kept(source))
        case "set_split":
            plan = replace(plan, split="random" if values[0] == "random" else "auto")
        case "drop_duplicates":
            plan = replace(plan, drop_duplicates=True)
        case "drop_class":
            positive = tuple(value for value in plan.positive if value not in values)
            plan = replace(plan, positive=positive, dropped_classes=plan.dropped_classes + values)
        case "merge_classes":
            plan = replace(plan, merged_classes=(*plan.merged_classes, values))
        case "set_test_size":
            plan = replace(plan, test_size=float(values[0]))
        case "flex_logistic":
            family = family_with(GivesOdds)
            assert issubclass(family, GivesOdds)
            settings = plan.settings.get(family.name, {}) | dict(family.flexible)
            plan = replace(plan, models=(*plan.models, family.name), settings=plan.settings | {family.name: settings})
    return replace(project, plan=plan)
