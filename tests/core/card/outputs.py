"""What a reader finds in a card."""

import json
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from pypdf import PdfReader

from workbench.core.card import CARD_FORMATS
from workbench.core.presentation.documents import Bullets


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.links = "", set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def texts(project, folder):
    """What a reader sees in each format, without spaces."""
    paths = {suffix: folder / f"card{suffix}" for suffix in CARD_FORMATS}
    project.write_card(*paths.values())
    html, markdown, data = (paths[suffix].read_text(encoding="utf-8") for suffix in (".html", ".md", ".json"))
    pages = Page(html), Page(MarkdownIt().enable("table").render(markdown.split("\n---\n", 1)[1]))
    assert not any("script" in page.tags for page in pages)
    assert all(link.startswith(("data:", "#")) for link in pages[0].links)
    assert all((folder / link).is_file() for link in pages[1].links)
    found = [page.text for page in pages] + ["".join(page.extract_text() for page in PdfReader(paths[".pdf"]).pages)]
    found.append(json.dumps(json.loads(data), ensure_ascii=False).replace('\\"', '"'))
    return ["".join(text.split()) for text in found]


def ticked(project):
    checklist = next(each for each in project.card().document.sections if each.title == "Caveats").blocks[-1]
    return {item.split()[0] for item, tick in zip(checklist.items, checklist.ticks, strict=True) if tick}


def page_one(project):
    return " ".join(
        next(each for each in project.card().document.sections[0].blocks if isinstance(each, Bullets)).items
    )
