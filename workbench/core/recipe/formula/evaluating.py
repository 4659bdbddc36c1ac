"""Works out a checked formula for all rows at once."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.core.recipe.formula.functions import FUNCTIONS
from workbench.core.recipe.formula.operations import FIRST_DAY, LAST_DAY
from workbench.core.recipe.formula.tree import Call, Constant, Expression, Kind, Name
from workbench.core.recipe.formula.values import Values, to_column
from workbench.core.table import Column, ColumnType, Table

type Recall = Callable[[Call, Values | None], Values]  # works out a history function from its argument
_TYPES = {"BINS": ColumnType.ORDERED, "EARLIER_COUNT": ColumnType.COUNT, "LEN": ColumnType.COUNT}


def evaluate(tree: Expression, table: Table, recall: Recall) -> Values:
    if isinstance(tree, Name):
        return Values.of(table[tree.column])
    if isinstance(tree, Constant):
        if isinstance(tree.value, str):
            return Values(Kind.TEXT, np.zeros(1, np.int32), (tree.value,))
        return Values(tree.kind, np.array([tree.value], float))
    arguments = [evaluate(each, table, recall) for each in tree.arguments]
    compute = FUNCTIONS[tree.function].compute
    with np.errstate(all="ignore"):
        if compute:
            result = compute(*arguments)
        else:
            whole = [replace(each, data=np.broadcast_to(each.data, len(table))) for each in arguments]
            result = recall(tree, whole[0] if whole else None)
    if isinstance(result, Values):
        return result
    is_void = (result < FIRST_DAY) | (result > LAST_DAY) if tree.kind is Kind.DATE else np.isinf(result)
    return Values(tree.kind, np.where(is_void, np.nan, result) if is_void.any() else result)


def make_column(name: str, tree: Expression, table: Table, recall: Recall) -> Column:
    type = _TYPES.get(tree.function) if isinstance(tree, Call) else None
    return to_column(name, evaluate(tree, table, recall), len(table), type)
