"""All that is asked of one run. Whatever can be refused without training is refused here."""

from dataclasses import dataclass, replace
from pathlib import Path

from workbench.core.base import read_list
from workbench.core.card import read_card_text
from workbench.core.decision import CAUGHT, COST, require_dates, terms_of
from workbench.core.models import Value
from workbench.core.project import Project
from workbench.core.study import Calibration, Comparison, Plan, Splitting, dates_of, target_of
from workbench.core.table import Table
from workbench.core.workflow.policy_request import PolicyRequest
from workbench.core.workflow.recipe_request import RecipeRequest
from workbench.core.workflow.settings import Paths, Texts, require
from workbench.core.workflow.table_request import Rows


@dataclass(frozen=True, kw_only=True)
class Request(RecipeRequest, PolicyRequest):
    positive: Texts = ()
    merge_classes: Texts = ()  # each is A,B
    drop_classes: Texts = ()
    split: Splitting = Plan.split
    drop_duplicates: bool = False
    test_size: float = Plan.test_size
    comparison: Comparison = Plan.comparison
    seed: int = Plan.seed

    models: Texts = ()
    set: Texts = ()  # each is MODEL.SETTING=VALUE
    spare: Texts = ()
    metric: str = Plan.metric
    calibration: Calibration = Plan.calibration
    exact: bool = False
    scheduler: str = ""

    select: str | None = None
    subgroup: Texts = ()  # each is COL or COL,COL
    final_test: bool = False
    card: Paths = ()
    card_text: Texts = ()  # each is FIELD=TEXT
    save: Path | None = None
    without_data: bool = False
    allow_training_rows: bool = False
    overwrite: bool = False

    def __post_init__(self) -> None:
        require(self.target, "Name the column to predict.", "target")
        has_test_set = self.test_size or self.partition
        message = "The final test needs a test set, and the test size is 0. Leave one of the two out."
        require(has_test_set or not self.final_test, message, "final_test", "test_size")
        require(self.save or not self.without_data, "Name the project that is to be saved without the data.", "save")
        choices = (*self.plan.models, *self.score_column)
        is_compared = not self.select or self.select.removesuffix(" (column)") in choices
        require(is_compared, f"“{self.select}” is not among those compared: {', '.join(choices)}.", "select")

    @property
    def plan(self) -> Plan:
        models = tuple(name.strip().lower() for name in _listed(self.models))
        plan = Plan(
            positive=self.positive,
            merged_classes=tuple(tuple(read_list(listed)) for listed in self.merge_classes),
            dropped_classes=_listed(self.drop_classes),
            drop_duplicates=self.drop_duplicates,
            test_size=self.test_size,
            comparison=self.comparison,
            seed=self.seed,
            models=models if self.models else Plan().models,
            settings=self._model_settings(),
            metric=self.metric,
            calibration=self.calibration,
            exact=self.exact,
            split=self.split,
            spare=self.spare,
        )
        for name in plan.settings:
            message = f"A setting names {name}, which is not trained. Add it to the models."
            require(name in plan.models, message, "set", "models")
        return plan

    def project(self, rows: Rows) -> Project:
        """Not yet trained."""
        text = read_card_text(self.card_text)
        project = self.with_suggestions(replace(self.prepared(rows), plan=self.plan))
        table, plan = project.table, project.plan
        policy = self.policy(target_of(table, plan).classes, bool(self.score_column))
        if policy.capacity:
            require_dates(policy.capacity, dates_of(table))
        is_judgeable = terms_of(plan.metric, policy)
        require(is_judgeable or plan.metric != COST, "Judging by cost needs costs.", "cost_fp", "cost_fn", "class_cost")
        require(is_judgeable or plan.metric != CAUGHT, "Judging by the number caught needs a capacity.", "capacity")
        for name in plan.spare:
            require(name in table, f"There is no column named “{name}”.", "spare")
        subgroups = tuple(_subgroup(table, entry) for entry in self.subgroup)
        return replace(project, plan=plan, policy=policy, subgroups=subgroups, card_text=text).logged(
            "Opened the table"
        )

    def _model_settings(self) -> dict[str, dict[str, Value]]:
        settings: dict[str, dict[str, Value]] = {}
        for entry in self.set:
            key, equals, value = entry.partition("=")
            model, dot, name = key.strip().partition(".")
            require(equals and dot, f"Give a setting as MODEL.SETTING=VALUE, not “{entry}”.", "set")
            settings.setdefault(model.lower(), {})[name] = value
        return settings


def _listed(entries: Texts) -> Texts:
    return tuple(value for listed in entries for value in read_list(listed))


def _subgroup(table: Table, entry: str) -> tuple[str, ...]:
    names = [entry] if entry in table else read_list(entry)
    message = f"A subgroup is one column, or two to cross such as sex,age_band, not “{entry}”."
    require(len(names) in (1, 2), message, "subgroup")
    return tuple(table[name].name for name in names)
