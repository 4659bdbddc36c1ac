"""Rewrites the quotation marks that people and programs leave, so that a standard CSV parser reads what was meant."""

import re

import pyarrow as pa
import pyarrow.compute as pc

_DOUBLED, _ESCAPED = r'(?:[^"]|"")*', r'(?:[^"\\]|\\.|"")*'


def standard_rows(text: bytes, separator: str, is_last: bool) -> tuple[bytes, bytes]:
    """The whole rows in these lines, and the rest: a row whose quoted cell goes on in the next lines.

    A quoted cell may be padded, and may hold \\" for a quotation mark. A mark that encloses no cell is a character.
    """
    if separator == " ":
        text = re.sub(rb'("[^"\n]*")|[ \t]+', lambda match: match[1] or b" ", text)
        text = re.sub(rb"(?<![^\r\n]) | (?=[\r\n])", b"", text)
    if b'"' not in text:
        return text, b""
    end, pad = rf"\x{ord(separator):02x}\r\n", "" if separator == " " else " *"
    has_escapes = b'\\"' in text and not _is_strict(text, _DOUBLED, end) and _is_strict(text, _ESCAPED, end)
    standard = rf'^(?:(?:"{_DOUBLED}"|{pad}(?:[^" {end}][^{end}]*)?)[{end}])*$'
    if not has_escapes and _matches(text, standard):
        return text, b""
    inside = r'(?:[^"\\]++|\\.|"")*+' if has_escapes else r'(?:[^"]++|"")*+'
    quoted, rest = rf'{pad}"({inside})"{pad}(?=[{end}])', b""
    if not is_last:
        cell = rf'(?>{quoted.replace(f"({inside})", inside)}|(?!{pad}"{inside}\Z)[^{end}]*+)'
        rows = re.match(rf"(?s)(?:(?:{cell}\x{ord(separator):02x})*+{cell}(?:\r\n?|\n))*+".encode(), text)
        assert rows
        text, rest = text[: rows.end()], text[rows.end() :]
        if not has_escapes and _matches(text, standard):
            return text, rest

    def rewritten(match: re.Match[bytes]) -> bytes:
        if match[1] is None:
            return b'"%s"' % match[0].replace(b'"', b'""')
        if has_escapes:
            return b'"%s"' % re.sub(rb'\\(["\\])', lambda mark: b'""' if mark[1] == b'"' else mark[1], match[1])
        return b'"%s"' % match[1]

    return re.sub(rf'(?s)(?<![^{end}])(?:{quoted}|{pad}"[^{end}]*)'.encode(), rewritten, text), rest


def _is_strict(text: bytes, inside: str, end: str) -> bool:
    """Whether every quotation mark belongs to a quoted cell. The last may still be open."""
    return _matches(text, rf'(?s)^(?:(?: *"{inside}" *|[^"{end}]*)[{end}])*(?: *"{inside})?$')


def _matches(text: bytes, pattern: str) -> bool:
    """Arrow's engine takes time in proportion to the text, whatever the pattern."""
    return pc.match_substring_regex(pa.scalar(text, pa.large_binary()), pattern).as_py()
