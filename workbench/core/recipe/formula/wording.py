"""A formula in plain words."""

from workbench.core.recipe.formula.functions import COMPARISONS, FUNCTIONS
from workbench.core.recipe.formula.parsing import parse
from workbench.core.recipe.formula.tree import Call, Constant, Expression, FormulaError, Kind, Name, written
from workbench.core.recipe.formula.values import TRUTHS

_LONGEST = 200
_WITHOUT_OPTIONAL = {
    "EARLIER_COUNT": "the number of earlier rows",
    "ROUND": "{0} rounded",
    "LEFT": "the first character of {0}",
    "RIGHT": "the last character of {0}",
}


def in_words(formula: str) -> str:
    """The formula itself, where words would be no clearer."""
    try:
        words = _words(parse(formula))
    except FormulaError, LookupError:
        return formula
    return words if len(words) <= _LONGEST else formula


def _words(node: Expression) -> str:
    match node:
        case Name(column):
            return column
        case Constant(str(text)):
            return f"“{text}”" if text else "blank"
        case Constant(value, kind):
            return TRUTHS[bool(value)] if kind is Kind.TRUTH else written(float(value or 0))
        case Call("NOT", (Call("ISBLANK", (inner,)),)):
            return f"{_part(inner, node)} is not missing"
        case Call("EARLIER_MEAN", (Call(sign) as inner,)) if sign in COMPARISONS:
            return f"the share of earlier rows where {_words(inner)}"
    function, parts = FUNCTIONS[node.function], [_part(each, node) for each in node.arguments]
    if node.function in ("AND", "OR"):
        return f" {node.function.lower()} ".join(parts)
    template = _WITHOUT_OPTIONAL.get(node.function) if len(parts) < len(function.takes) else None
    return (template or function.words).format(*parts, rest=", ".join(parts[1:]))


def _part(node: Expression, within: Call) -> str:
    if not isinstance(node, Call):
        return _words(node)
    is_test = node.function in (*COMPARISONS, "ISBLANK", "CONTAINS")
    is_clear = is_test and within.function in ("AND", "OR", "IF", "NOT", "EARLIER_COUNT")
    is_clear |= within.function in COMPARISONS and FUNCTIONS[node.function].gives is Kind.NUMBER
    return _words(node) if is_clear else f"({_words(node)})"
