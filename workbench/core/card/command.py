"""A project as the command that gives its figures again."""

from dataclasses import replace

from workbench.core.base.lists import write_list
from workbench.core.decision.arguments import policy_arguments
from workbench.core.project.project import Project
from workbench.core.reading_arguments import reading_arguments
from workbench.core.study.plan import Plan
from workbench.core.table import Role

ROLE_OPTIONS = {
    Role.TARGET: "--target",
    Role.ENTITY: "--group",
    Role.TIME: "--time",
    Role.PARTITION: "--partition",
    Role.SCORE: "--score-column",
}


def run_arguments(project: Project) -> list[str]:
    """The words after `workbench`, to be run in the data file's folder."""
    project = project.as_tested()
    study = project.trained_study
    table, target = study.development.table, study.development.target
    options = [
        (option, column.name)
        for role, option in ROLE_OPTIONS.items()
        for column in table.having(role)
        if role is not Role.TIME or column.spec.confirmed  # naming it would force a split by time
    ]
    if study.plan.split == "random" or study.development.needs_random_split:
        options.append(("--split", "random"))
    options += [("--positive", value) for value in (target.members[1] if target.positive else ())]
    options += _plan_options(
        replace(study.plan, models=tuple(each for each in study.plan.models if each not in study.pending))
    )
    if project.model != study.leader or (
        study.selected is None and len(study.models) > 1
    ):  # an earlier version chose by another rule
        options.append(("--select", project.result.name))
    for names in project.subgroups:
        options.append(("--subgroup", names[0] if len(names) == 1 else write_list(names)))
    words = ["run", f"./{table.name}" if table.name.startswith("-") else table.name]
    for option, value in options:
        words += [f"{option}={value}"] if value.startswith("-") else [option, value]
    switches = {
        "--drop-duplicates": study.plan.drop_duplicates,
        "--exact": study.plan.exact,
        "--final-test": project.final,
    }
    words += reading_arguments(table) + policy_arguments(project.policy, study.classes)
    return words + [switch for switch, is_on in switches.items() if is_on]


def _plan_options(plan: Plan) -> list[tuple[str, str]]:
    options = [("--merge-classes", write_list(values)) for values in plan.merged_classes]
    if plan.dropped_classes:
        options.append(("--drop-classes", write_list(plan.dropped_classes)))
    if plan.models != Plan().models:
        options.append(("--models", ",".join(plan.models)))
    for name in ("test_size", "comparison", "metric", "calibration"):
        if (value := getattr(plan, name)) != getattr(Plan(), name):
            options.append((f"--{name.replace('_', '-')}", str(value)))
    for model in plan.models:
        options += [("--set", f"{model}.{name}={value}") for name, value in plan.settings.get(model, {}).items()]
    return [*options, ("--seed", str(plan.seed))]
