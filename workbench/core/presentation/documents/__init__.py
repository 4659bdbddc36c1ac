"""A report as plain content, and its HTML, PDF and Markdown."""

lazy from workbench.core.presentation.documents.content import (
    Block,
    Bullets,
    Document,
    Facts,
    Headlines,
    Paragraph,
    Section,
    Subheading,
    listed_height,
    note,
    plots,
    section,
    tabulation,
)
lazy from workbench.core.presentation.documents.rendering import to_html, to_markdown, to_pdf, to_pictures

__all__ = [
    "Block",
    "Bullets",
    "Document",
    "Facts",
    "Headlines",
    "Paragraph",
    "Section",
    "Subheading",
    "listed_height",
    "note",
    "plots",
    "section",
    "tabulation",
    "to_html",
    "to_markdown",
    "to_pdf",
    "to_pictures",
]
