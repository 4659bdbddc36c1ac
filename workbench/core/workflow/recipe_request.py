"""A recipe as settings, and back."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.core.base import InputError, Progress, read_list, write_list
from workbench.core.project import Project
from workbench.core.reading import read_table
from workbench.core.recipe import (
    AddColumn,
    KeepRows,
    LabelLevels,
    LookUp,
    Recipe,
    Step,
    bracketed,
    fetched_name,
    find_name,
    free_name,
    made_by,
    names_in,
    parse,
    propose_look_up,
)
from workbench.core.study import Preparation
from workbench.core.table import Column, ColumnSpec, ColumnType, Role, Table
from workbench.core.workflow.settings import Paths, Texts, require
from workbench.core.workflow.table_request import Rows, TableRequest
lazy from workbench.core.workflow.preparing import appended, suggestions

ROLE_SETTINGS = {
    Role.TARGET: "target",
    Role.ENTITY: "group",
    Role.TIME: "time",
    Role.PARTITION: "partition",
    Role.SCORE: "score_column",
}
STEP_SETTINGS = ("join", "label", "order_levels", "add", "keep")
_ADDED = re.compile(r"\s*(?:\[((?:[^\]]|\]\])*)\]\s*|([^=]*))=(.*)", re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class RecipeRequest(TableRequest):
    target: Texts = ()
    group: Texts = ()
    time: Texts = ()
    partition: Texts = ()
    score_column: Texts = ()

    append: Paths = ()
    join: Texts = ()  # each is FILE=KEY,KEY
    label: Texts = ()  # each is COL=OLD:NEW,OLD:NEW
    order_levels: Texts = ()  # each is COL=LOW,HIGH
    add: Texts = ()  # each is NAME=FORMULA
    keep: Texts = ()
    steps: Texts = ()  # each is one of those five and its value, such as "keep [age] > 17"; they come last
    outcome_delay: float = 0.0
    suggested: bool = False

    @property
    def _entries(self) -> list[tuple[str, str]]:
        entries = [(setting, value) for setting in STEP_SETTINGS for value in getattr(self, setting)]
        for setting, _, value in (each.strip().partition(" ") for each in self.steps):
            message = f"A step starts with one of {', '.join(STEP_SETTINGS)}, not “{setting}”."
            require(setting in STEP_SETTINGS, message, "steps")
            entries.append((setting, value))
        return entries

    @property
    def inputs(self) -> list[Path]:
        """The other files that are read."""
        return [*self.append, *(read_join(value)[0] for setting, value in self._entries if setting == "join")]

    def prepared(self, rows: Rows) -> Project:
        """The table with its recipe and roles. Suggestions come later, since they depend on the split."""
        project = Project(self.read(rows, with_roles=False))
        for path in self.append:
            project = appended(project, path)
        project = self._with_steps(project)
        taken = dict.fromkeys(self.ignore, "ignore") | dict.fromkeys(self.use, "use")
        project = project.with_role(self.use, Role.FEATURE).with_role(self.ignore, Role.IGNORED)
        for role, setting in ROLE_SETTINGS.items():
            names = list(dict.fromkeys(getattr(self, setting)))
            for name in names:
                first = taken.setdefault(name, setting)
                require(first == setting, f"“{name}” is given two roles. A column has one role.", first, setting)
            project = project.with_role(names, role)
        return project

    def with_suggestions(self, project: Project) -> Project:
        if not self.suggested:
            return project
        require(self.target, "Suggestions need a target.", "target")
        found = suggestions(project, project.development(), Progress())
        return project.with_recipe(project.recipe.adding(*(each.step for each in found)))

    def _with_steps(self, project: Project) -> Project:
        """In the order given, except that a step waits for one that makes a column it needs."""
        waiting, steps, lookups = self._entries, list[Step](), dict[str, Table]()
        columns = list(project.source.columns)
        while waiting:
            table = Table(tuple(columns))
            setting, value = entry = next((each for each in waiting if _is_ready(*each, table)), waiting[0])
            waiting.remove(entry)
            step = _look_up(value, table, lookups) if setting == "join" else _step(setting, value, table)
            steps.append(step)
            columns += [Column(ColumnSpec(name, ColumnType.NUMBER), columns[0].values[:0]) for name in made_by(step)]
        recipe = replace(project.recipe, steps=tuple(steps), outcome_delay=self.outcome_delay)
        return replace(project, recipe=recipe, lookups=lookups)


def read_join(entry: str) -> tuple[Path, list[str]]:
    """The file and the keys, which may be left out."""
    if "=" not in entry or Path(entry).is_file():
        return Path(entry), []
    splits = _splits(entry, "=")
    file, keys = next((each for each in splits if Path(each[0]).is_file()), splits[0])
    return Path(file), read_list(keys)


def _splits(text: str, sign: str) -> list[tuple[str, str]]:
    return [(text[:place], text[place + 1 :]) for place, each in enumerate(text) if each == sign]


def _names(table: Table) -> list[str]:
    return [column.name for column in table.columns]


def _is_ready(setting: str, value: str, table: Table) -> bool:
    needed = []
    with suppress(InputError):  # which is reported when the step's turn comes
        if setting == "join":
            needed = [_key_pair(key, table)[0] for key in read_join(value)[1]]
        elif isinstance(step := _step(setting, value, table), LabelLevels):
            needed = [step.column]
        else:
            needed = [name.column for name in names_in(parse(step.formula))]
    return all(find_name(name, _names(table)) for name in needed)


def _step(setting: str, value: str, table: Table) -> AddColumn | KeepRows | LabelLevels:
    if setting == "keep":
        return KeepRows(value)
    if setting == "add":
        match = _ADDED.fullmatch(value)
        require(match, f"Give a new column as NAME=FORMULA, not “{value}”.", setting)
        assert match
        return AddColumn(match[2].strip() if match[1] is None else match[1].replace("]]", "]"), match[3])
    splits = _splits(value, "=")
    require(splits, f"Give a column and its levels as COL=…, not “{value}”.", setting)
    name, listed = next((each for each in reversed(splits) if find_name(each[0], _names(table))), splits[0])
    if setting == "order_levels":
        return LabelLevels(name, order=tuple(read_list(listed)))
    levels = table[name].levels if name in table else ()
    return LabelLevels(name, tuple(_label(each, levels) for each in read_list(listed)))


def _label(entry: str, levels: Sequence[str]) -> tuple[str, str]:
    splits = _splits(entry, ":")
    require(splits, f"Give each label as OLD:NEW, not “{entry}”.", "label")
    old, new = next((each for each in reversed(splits) if each[0] in levels), splits[0])
    return old.strip(), new.strip()


def _key_pair(key: str, table: Table) -> tuple[str, str]:
    if find_name(key, _names(table)):
        return key, key
    return next((each for each in _splits(key, ":") if find_name(each[0], _names(table))), (key, key))


def _look_up(value: str, table: Table, lookups: dict[str, Table]) -> LookUp:
    path, keys = read_join(value)
    require(keys, f"Give a look-up as FILE=KEY, not “{value}”.", "join")
    other = read_table(path)
    if other.name in lookups and lookups[other.name].checksum != other.checksum:
        other = replace(other, name=free_name(other.name, lookups))
    lookups[other.name] = other
    return propose_look_up(table, other, [_key_pair(key, table) for key in keys])


def recipe_entries(preparation: Preparation) -> Iterator[tuple[str, str | float]]:
    """The settings that make the same table, in order."""
    recipe: Recipe = preparation.recipe
    taken = _names(preparation.source)
    yield from (("append", name) for name in recipe.appended)
    for step in (link.step for link in preparation.lineage.links):
        match step:
            case AddColumn(name, formula):
                yield "add", f"{bracketed(name) if '=' in name or name[0] == '[' else name}={formula}"
            case KeepRows(formula):
                yield "keep", formula
            case LabelLevels(column, labels, order):
                if labels or not order:
                    yield "label", f"{column}={write_list([f'{old}:{new}' for old, new in labels])}"
                if order:
                    yield "order_levels", f"{column}={write_list(order)}"
            case LookUp(table, keys, columns):
                yield "join", f"{table}={write_list([a if a == b else f'{a}:{b}' for a, b in keys])}"
                other, used = preparation.lookups[table], {*dict(columns), *(there for _, there in keys)}
                yield from (("ignore", fetched_name(each, other, taken)) for each in _names(other) if each not in used)
        taken += made_by(step)
    uses = {Role.FEATURE: "use", Role.IGNORED: "ignore"}
    yield from ((uses[role], name) for name, role in recipe.roles.items() if role in uses and name in taken)
    if recipe.outcome_delay:
        yield "outcome_delay", recipe.outcome_delay
