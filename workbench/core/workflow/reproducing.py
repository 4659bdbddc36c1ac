"""A project as the request that gives its figures again."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from workbench.core.base import write_list
from workbench.core.decision import CONFIDENCE, Costs, Goal, Policy, terms_of
from workbench.core.project import Project
from workbench.core.study import Plan, Preparation, Study, is_selected_by_earlier_rule
from workbench.core.table import SEPARATORS, ColumnSpec, ColumnType, ReadOptions, Role, name_of
from workbench.core.workflow.policy_request import COST_SETTINGS, FLOOR_SETTINGS
from workbench.core.workflow.recipe_request import ROLE_SETTINGS, recipe_entries
from workbench.core.workflow.table_request import FORMATS

type Entry = tuple[str, str | float | None]  # a field of `Request` and one of its values, or None or False if unset


def request_entries(project: Project) -> list[Entry]:
    """The seed, and whatever differs from the defaults, in the order in which a person would read it."""
    project = project.as_tested()
    study = project.trained_study
    preparation = project.runs[-1].preparation
    table = preparation.source if preparation else study.development.table
    entries = [*_target_entries(study, preparation), *(recipe_entries(preparation) if preparation else ())]
    entries += _plan_entries(study, project.policy)
    is_by_earlier_rule = study.selected is None and len(study.models) > 1
    if project.model != study.leader or is_by_earlier_rule or is_selected_by_earlier_rule(study, project.policy):
        entries.append(("select", project.result.name))
    entries += [("subgroup", names[0] if len(names) == 1 else write_list(names)) for names in project.subgroups]
    if table.reading:
        entries += _file_entries(table.reading.asked)
        for spec, proposed in zip(table.schema, table.reading.proposed, strict=True):
            entries += _column_entries(spec, proposed)
    entries += policy_entries(project.policy, study.classes)
    entries += [("drop_duplicates", study.plan.drop_duplicates), ("exact", study.plan.exact)]
    return [*entries, ("final_test", bool(project.final))]


def _target_entries(study: Study, preparation: Preparation | None) -> Iterator[Entry]:
    table, target = study.development.table, study.development.target
    for role, setting in ROLE_SETTINGS.items():
        for column in table.having(role):
            if role is not Role.TIME or column.spec.confirmed:  # naming it would force a split by time
                yield setting, column.name
    if study.plan.split == "random" or study.development.needs_random_split:
        yield "split", "random"
    if preparation and preparation.lineage.labels_of(target.column):
        # As they were given, since the test rows were drawn in proportion to those.
        yield from (("positive", value) for value in study.plan.positive)
    elif target.positive:
        yield from (("positive", value) for value in target.members[1])


def _plan_entries(study: Study, policy: Policy) -> Iterator[Entry]:
    plan = study.plan if terms_of(study.plan.metric, policy) else replace(study.plan, metric=study.plan.tuning_metric)
    models = tuple(each for each in plan.models if each not in study.pending)
    yield from (("merge_classes", write_list(values)) for values in plan.merged_classes)
    if plan.dropped_classes:
        yield "drop_classes", write_list(plan.dropped_classes)
    if models != Plan().models:
        yield "models", ",".join(models)
    for name in ("test_size", "comparison", "metric", "calibration"):
        if (value := getattr(plan, name)) != getattr(Plan, name):
            yield name, str(value)
    for model in models:
        yield from (("set", f"{model}.{name}={value}") for name, value in plan.settings.get(model, {}).items())
    yield from (("spare", name) for name in plan.spare if name in study.development.table)
    yield "seed", plan.seed


def _file_entries(asked: ReadOptions) -> Iterator[Entry]:
    words = {"separator": SEPARATORS, "decimal": FORMATS, "date_order": FORMATS}
    for name, value in vars(asked).items():
        if name == "missing_marks":
            yield from (("missing", mark) for mark in value)
        else:
            yield name, name_of(value, words[name]) if name in words else value


def _column_entries(spec: ColumnSpec, proposed: ColumnSpec) -> Iterator[Entry]:
    name, is_retyped = spec.name, spec.type is not proposed.type
    has_own_marks = spec.missing_marks != proposed.missing_marks
    if is_retyped or has_own_marks:
        yield "type", f"{name}={spec.type}"
    if spec.format and not spec.unsettled and (proposed.unsettled or spec.format != proposed.format):
        yield "format", f"{name}={name_of(spec.format, FORMATS)}"
    if has_own_marks:
        yield "marks", f"{name}={write_list(spec.missing_marks)}"
    if spec.kept_apart:
        yield "keep_apart", f"{name}={write_list(spec.kept_apart)}"
    if spec.type is ColumnType.ORDERED:
        yield "order", f"{name}={write_list(spec.levels)}"
    if spec.role is Role.IGNORED and (proposed.role is not Role.IGNORED or is_retyped or has_own_marks):
        yield "ignore", name
    if spec.role is Role.FEATURE and (spec.confirmed or proposed.role is not Role.FEATURE):
        yield "use", name


def policy_entries(policy: Policy, classes: Sequence[str]) -> Iterator[Entry]:
    yield from _for_two_classes(policy) if len(classes) == 2 else _for_classes(policy, classes)
    yield "volume", policy.volume


def _for_two_classes(policy: Policy) -> Iterator[Entry]:
    if policy.goal == Goal.THRESHOLD:
        yield "threshold", policy.threshold
    elif policy.goal.has_floor:
        yield FLOOR_SETTINGS[policy.goal], policy.floor
        if policy.confidence != CONFIDENCE:
            yield "confidence", policy.confidence or 0
    elif policy.goal in (Goal.F1, Goal.YOUDEN):
        yield "best", policy.goal.value
    elif policy.goal == Goal.CAPACITY and policy.costs:
        yield "fill_capacity", True
    if policy.costs:
        for name, value in asdict(policy.costs).items():
            if name in ("fp", "fn") or value != getattr(Costs, name):
                yield COST_SETTINGS[name], value
    if capacity := policy.capacity:
        yield "capacity", capacity.slots
        yield "per", capacity.cases if capacity.per == "cases" else capacity.per
    yield "prevalence", policy.prevalence


def _for_classes(policy: Policy, classes: Sequence[str]) -> list[Entry]:
    cells = [
        (f"{classes[truth]}:{classes[decision]}={exact_text(cost)}", cost == (truth != decision))
        for truth, row in enumerate(policy.class_costs)
        for decision, cost in enumerate(row)
    ]
    # One cell is named even if all are as by default, since having a table is what prices the decision.
    named = [cell for cell in cells if not cell[1]] or cells[1:2]
    return [("class_cost", text) for text, _ in named]


def exact_text(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
