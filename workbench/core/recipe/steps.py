"""A recipe: the analyst's steps, as plain data."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from workbench.core.base import InputError
from workbench.core.recipe.formula.names import find_name
from workbench.core.recipe.formula.parsing import parse
from workbench.core.recipe.formula.tree import FormulaError, bracketed, names_in
from workbench.core.recipe.formula.wording import in_words
from workbench.core.table import Role

MAX_STEPS = 200
_LISTED = 6


@dataclass(frozen=True)
class AddColumn:
    name: str
    formula: str
    enabled: bool = True

    @property
    def words(self) -> str:
        return f"Add “{self.name}”: {in_words(self.formula)}"


@dataclass(frozen=True)
class KeepRows:
    formula: str
    enabled: bool = True

    @property
    def words(self) -> str:
        return f"Keep rows where {in_words(self.formula)}"


@dataclass(frozen=True)
class LabelLevels:
    """Levels that are given one name merge, and the others keep theirs. A column of numbers becomes categories."""

    column: str
    labels: tuple[tuple[str, str], ...] = ()  # old and new; an empty new name makes the level missing
    order: tuple[str, ...] = ()  # of the new names, from the lowest; if given, the column is ordered
    enabled: bool = True

    @property
    def words(self) -> str:
        olds: dict[str, list[str]] = {}
        for old, new in self.labels:
            olds.setdefault(new, []).append(old)
        named = [f"{_listed(each, ', ')} as {f'“{new}”' if new else 'missing'}" for new, each in olds.items()]
        order = _listed(list(self.order), " < ")
        if named:
            return f"In “{self.column}”, label {_listed(named, '; ')}" + (f"; order {order}" if order else "")
        return f"Order “{self.column}”: {order}" if order else f"Treat “{self.column}” as categories"


@dataclass(frozen=True)
class LookUp:
    table: str  # the second table's name, under which the project holds it
    keys: tuple[tuple[str, str], ...]  # a column here, and its match there
    columns: tuple[tuple[str, str], ...]  # a column there, and its name here
    enabled: bool = True

    @property
    def words(self) -> str:
        names, keys = [f"“{name}”" for _, name in self.columns], [f"“{key}”" for key, _ in self.keys]
        return f"Look up {_listed(names, ', ')} in {self.table} by {' and '.join(keys)}"


type Step = AddColumn | KeepRows | LabelLevels | LookUp


@dataclass(frozen=True)
class Recipe:
    steps: tuple[Step, ...] = ()
    roles: dict[str, Role] = field(default_factory=dict)  # those that the analyst gave to columns that steps make
    outcome_delay: float = 0.0  # days until a row's outcome is known, and so may count as history
    appended: tuple[str, ...] = ()  # the names of the files whose rows the source has taken in

    def __post_init__(self) -> None:
        if len(self.steps) > MAX_STEPS:
            raise InputError(f"A recipe can have at most {MAX_STEPS} steps.")
        if not 0 <= self.outcome_delay < 1e6:
            raise InputError("The delay until an outcome is known is a number of days, from 0 up.")

    @property
    def tables(self) -> list[str]:
        """The names of those that are looked up."""
        return list(dict.fromkeys(step.table for step in self.steps if isinstance(step, LookUp)))

    def adding(self, *steps: Step) -> Recipe:
        return replace(self, steps=(*self.steps, *steps))

    def replacing(self, place: int, *steps: Step) -> Recipe:
        """With no steps given, this removes one."""
        new = (*self.steps[:place], *steps, *self.steps[place + 1 :])
        made = {name for step in new for name in made_by(step)}
        return replace(self, steps=new, roles={name: role for name, role in self.roles.items() if name in made})

    def changing(self, place: int, step: Step) -> Recipe:
        """A column that is renamed keeps its role, and later steps follow it."""
        old = self.steps[place]
        if not (isinstance(old, AddColumn) and isinstance(step, AddColumn)) or old.name == step.name:
            return self.replacing(place, step)
        later = [_following(each, old.name, step.name) for each in self.steps[place + 1 :]]
        roles = {step.name if name == old.name else name: role for name, role in self.roles.items()}
        return replace(self, steps=(*self.steps[:place], step, *later), roles=roles)

    def moving(self, place: int, to: int) -> Recipe:
        steps = list(self.steps)
        steps.insert(to, steps.pop(place))
        return replace(self, steps=tuple(steps))

    def switching(self, place: int, enabled: bool) -> Recipe:
        return self.replacing(place, replace(self.steps[place], enabled=enabled))


def made_by(step: Step) -> tuple[str, ...]:
    if isinstance(step, LookUp):
        return tuple(name for _, name in step.columns)
    return (step.name,) if isinstance(step, AddColumn) else ()


def _following(step: Step, old: str, new: str) -> Step:
    def renamed(name: str) -> str:
        return new if find_name(name, [old]) else name

    if isinstance(step, LabelLevels):
        return replace(step, column=renamed(step.column))
    if isinstance(step, LookUp):
        return replace(step, keys=tuple((renamed(here), there) for here, there in step.keys))
    formula = step.formula
    with suppress(FormulaError):
        for name in reversed(names_in(parse(formula))):
            if renamed(name.column) == new:
                formula = formula[: name.span[0]] + bracketed(new) + formula[name.span[1] :]
    return replace(step, formula=formula)


def _listed(items: list[str], between: str) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return between.join(items[:_LISTED]) + more
