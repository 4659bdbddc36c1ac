"""A document as HTML, as a PDF and as Markdown. The templates are in resources/templates."""

import re
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote

import msgspec
lazy import jinja2
lazy import typst

from workbench.core.base import resource
from workbench.core.presentation.documents.content import (
    Block,
    Bullets,
    Document,
    Facts,
    Headlines,
    Paragraph,
    Plot,
    Plots,
    Subheading,
    Tabulation,
)

NOT_PROVIDED = "not provided"
_OTHER_SCRIPTS = re.compile("[\u0530-\u1dff\ua000-\U0010ffff]")  # which the fonts that come with the program may lack
_MARKUP = re.compile(r"[\\`*_\[\]<>|#~&$]|^[-+=]|(?<=\d)[.)](?= )|:(?=//)")


def to_html(document: Document) -> str:
    loader = jinja2.FileSystemLoader(resource("templates"))
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return templates.get_template("document.html").render(document=msgspec.to_builtins(document), absent=NOT_PROVIDED)


def to_pdf(document: Document) -> bytes:
    return _typeset(document, format="pdf")


def to_pictures(document: Document, pixels_per_inch: float) -> list[bytes]:
    """The PDF's pages as PNG files."""
    pages = _typeset(document, format="png", ppi=pixels_per_inch)
    return pages if isinstance(pages, list) else [pages]


def _typeset(document: Document, **output: Any) -> Any:
    content = msgspec.json.encode(document).decode()
    return typst.compile(  # type: ignore[misc]
        resource("templates", "document.typ").read_bytes(),
        font_paths=[str(resource("fonts"))],
        ignore_system_fonts=not _OTHER_SCRIPTS.search(content),  # looking through them takes time
        sys_inputs={"document": content, "absent": NOT_PROVIDED},
        **output,
    )


def to_markdown(document: Document, folder: str) -> tuple[str, dict[str, str]]:
    """The text, and by name the SVG files that it expects in `folder`."""
    files: dict[str, str] = {}

    def link(plot: Plot) -> str:
        files[name := f"plot-{len(files) + 1:02d}.svg"] = plot.svg
        return f"![{_literal(plot.title)}]({quote(folder)}/{name})"

    parts = [f"# {_literal(document.title)}", f"**{document.status}.** {_literal(document.subtitle)}"]
    for each in document.sections:
        parts += [f"## {_literal(each.title)}", *(_markdown(block, link) for block in each.blocks)]
    return "\n\n".join(parts) + "\n", files


def _markdown(block: Block, link: Callable[[Plot], str]) -> str:
    match block:
        case Subheading(text):
            return f"### {_literal(text)}"
        case Paragraph(text, "command"):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}sh\n{text}\n{fence}"
        case Paragraph(text):
            return _literal(text)
        case Facts(items):
            lines = [(_literal(name), f"*{NOT_PROVIDED}*" if text is None else _typed(text)) for name, text in items]
            return "\n".join(f"- **{name}:** {text}" for name, text in lines)
        case Headlines(items):
            return _table(("Figure", "Value", "95% interval"), items, (False, True, True))
        case Bullets(items, ticks):
            boxes = [f"[{'x' if tick else ' '}] " for tick in ticks] or [""] * len(items)
            return "\n".join(f"- {box}{_literal(item)}" for box, item in zip(boxes, items, strict=True))
        case Tabulation(header, rows, numeric):
            return _table(header, rows, numeric)
        case Plots(items):
            return " ".join(map(link, items))


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool]) -> str:
    lines = [
        map(_literal, header),
        ("--:" if each else "---" for each in numeric),
        *(map(_literal, row) for row in rows),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _typed(text: str) -> str:
    """Keeps the analyst's line breaks."""
    return "  \n  ".join(map(_literal, filter(str.strip, text.splitlines())))


def _literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
