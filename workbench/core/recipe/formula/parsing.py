"""From a formula's text to its tree. The text is only ever data."""

import math
from functools import cache, lru_cache

lazy import lark

from workbench.core.recipe.formula.tree import Call, Constant, Expression, FormulaError, Kind, Name, Span

MAX_LENGTH, MAX_NESTING, MAX_DEPTH = 4000, 64, 150

# As in a spreadsheet, a minus sign binds more tightly than ^, and ^ groups from the left.
_GRAMMAR = r"""
    ?start: comparison | _EQUALS comparison
    ?comparison: joined | joined (COMPARE | equals) joined -> operation
    ?joined: sum | joined AMPERSAND sum -> operation
    ?sum: product | sum SIGN product -> operation
    ?product: power | product TIMES power -> operation
    ?power: signed | power CARET signed -> operation
    ?signed: atom | SIGN signed -> sign
    ?atom: NUMBER -> number
         | TEXT -> text
         | COLUMN -> column
         | WORD -> word
         | WORD OPEN (comparison (_COMMA comparison)*)? CLOSE -> call
         | OPEN comparison CLOSE -> group
    equals: _EQUALS

    _EQUALS: "="
    _COMMA: "," | ";"
    COMPARE: "<>" | "<=" | ">=" | "<" | ">"
    AMPERSAND: "&"
    SIGN: "+" | "-"
    TIMES: "*" | "/"
    CARET: "^"
    OPEN: "("
    CLOSE: ")"
    NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?%?/
    TEXT: /"([^"]|"")*"/
    COLUMN: /\[([^\]]|\]\])*\]/
    WORD: /[^\W\d][\w.]*/
    %ignore /\s+/
"""
_STRAYS = {
    '"': "This text has no closing quote.",
    "[": "This column name has no closing ].",
    "!": "Write “is not” as <>, and use NOT( ) to reverse a condition.",
    "|": "Write “either” as OR(one, other).",
    **dict.fromkeys("'‘’“”„", 'Put text in straight double quotes, as in "yes".'),
}


@lru_cache(maxsize=512)
def parse(formula: str) -> Expression:
    if not formula.strip():
        raise FormulaError("The formula is empty.", (0, 0))
    if len(formula) > MAX_LENGTH:
        message = f"A formula can have at most {MAX_LENGTH:,} characters. Split it into several columns."
        raise FormulaError(message, (MAX_LENGTH, len(formula)))
    try:
        _check_brackets(formula)
        return _built(_parser().parse(formula), 1)
    except lark.UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        raise FormulaError(_STRAYS.get(error.char, f"“{error.char}” has no meaning here."), (at, at + 1)) from None
    except lark.UnexpectedToken as error:
        raise _unexpected(error.token, error.expected, formula) from None


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer="basic", propagate_positions=True)


def _span(token: lark.Token) -> Span:
    return token.start_pos or 0, token.end_pos or 0


def _check_brackets(formula: str) -> None:
    opened = []
    for token in _parser().lex(formula):
        if token.type == "OPEN":
            opened.append(token)
        elif token.type == "CLOSE":
            if not opened:
                raise FormulaError("This ) closes nothing.", _span(token))
            opened.pop()
        if len(opened) > MAX_NESTING:
            message = f"Brackets can be nested at most {MAX_NESTING} deep. Split the formula into several columns."
            raise FormulaError(message, _span(token))
    if opened:
        raise FormulaError("This ( is never closed.", _span(opened[-1]))


def _unexpected(token: lark.Token, expected: set[str], formula: str) -> FormulaError:
    if token.type == "$END":
        return FormulaError("The formula stops too soon: a value should follow.", _span(token))
    if formula[: _span(token)[1]].endswith("=="):
        return FormulaError("Compare with a single =.", (_span(token)[0] - 1, _span(token)[1]), "=")
    if "NUMBER" in expected:
        message = f"A value is missing before “{token}”."
    elif token.type in ("COMPARE", "_EQUALS"):
        message = "Make one comparison at a time, and join them with AND(one, other)."
    elif token.upper() in ("AND", "OR"):
        message = f"Write this as {token.upper()}(one, other)."
    elif token.type == "_COMMA":
        message = f"“{token}” only separates a function’s values. Write numbers as in 1234.5."
    elif token.type == "WORD":
        message = f"“{token}” cannot follow here. Put a column’s name in [square brackets], and text in quotes."
    else:
        message = f"An operator or a comma is missing before “{token}”."
    return FormulaError(message, _span(token))


def _built(node: lark.Tree, depth: int) -> Expression:
    span, parts = (node.meta.start_pos, node.meta.end_pos), list(node.children)
    if depth > MAX_DEPTH:
        message = f"At most {MAX_DEPTH} operations can build on each other. Split the formula into several columns."
        raise FormulaError(message, span)
    inner = tuple([_built(each, depth + 1) for each in parts if isinstance(each, lark.Tree) and each.data != "equals"])
    token = next((each for each in parts if isinstance(each, lark.Token)), None)
    text, own = ("=", span) if token is None else (str(token), _span(token))
    match node.data:
        case "number":
            return _number(text, own)
        case "text":
            return Constant(text[1:-1].replace('""', '"'), Kind.TEXT, own)
        case "column":
            return Name(text[1:-1].replace("]]", "]"), span=own)
        case "word" if text.upper() in ("TRUE", "FALSE"):
            return Constant(float(text.upper() == "TRUE"), Kind.TRUTH, own)
        case "word":
            return Name(text, span=own)
        case "call":
            return Call(text.upper(), inner, span=(own[0], span[1]))
        case "operation":
            return Call(text, inner, span=span)
        case "sign" if text == "-":
            if isinstance(inner[0], Constant) and isinstance(inner[0].value, float):
                return Constant(-inner[0].value, Kind.NUMBER, span)
            return Call("*", (Constant(-1.0, Kind.NUMBER, own), *inner), span=span)
    return inner[0]


def _number(text: str, span: Span) -> Constant:
    value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    if not math.isfinite(value):
        raise FormulaError("This number is too large.", span)
    return Constant(value, Kind.NUMBER, span)
