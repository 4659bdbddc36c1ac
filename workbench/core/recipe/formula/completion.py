"""What could be typed next in a formula."""

import re
from dataclasses import dataclass
from itertools import islice

from workbench.core.recipe.formula.functions import NAMED
from workbench.core.recipe.formula.names import find_name
from workbench.core.recipe.formula.tree import Span, bracketed, quoted
from workbench.core.table import Table

_MOST = 50
# A formula that is being typed does not parse, so its parts are found as they stand, closed or not.
_PART = re.compile(r'\[(?P<column>(?:[^\]]|\]\])*+)(?P<shut>\])?|"(?P<text>(?:[^"]|"")*+)(?P<ended>")?|(?P<word>\w+)')
_COMPARED = re.compile(r"\[((?:[^\[\]]|\]\])*)\]\s*[<>=]+\s*$")
_REST = {"[": re.compile(r'[^\[\]"(),]*\]'), '"': re.compile(r'[^\[\]"(),]*"')}


@dataclass(frozen=True)
class Completion:
    text: str
    span: Span  # what it replaces
    help: str = ""


def complete(formula: str, cursor: int, table: Table) -> list[Completion]:
    parts = list(_PART.finditer(formula[:cursor]))
    if not parts or (part := parts[-1]).end() < cursor or part["shut"] or part["ended"]:
        return []
    rest = _REST[part[0][0]].match(formula, cursor) if part["word"] is None else None
    span = part.start(), rest.end() if rest else cursor
    offers = {each.name: Completion(bracketed(each.name), span, each.type) for each in table.columns}
    if part["text"] is not None:
        compared = _COMPARED.search(formula[: part.start()])
        name = compared and find_name(compared[1].replace("]]", "]"), offers)
        levels = table[name].levels if name and table[name].type.is_categorical else ()
        offers = {level: Completion(quoted(level), span) for level in islice(levels, 5000)}
    elif part["word"]:
        if part["word"][0].isdigit():
            return []
        for name, function in NAMED.items():
            opening = f"{name}(" if function.takes else f"{name}()"
            offers[opening] = Completion(opening, span, f"{function.usage}: {function.help}")
    typed = (part["column"] or part["text"] or part["word"] or "").casefold()
    fitting = sorted(
        (name for name in offers if typed in name.casefold()), key=lambda name: name.casefold().find(typed)
    )
    return [offers[name] for name in fitting[:_MOST]]
