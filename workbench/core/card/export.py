"""A model card as a file."""

import math
from pathlib import Path

import msgspec
lazy import yaml

from workbench.core.base import write_file
from workbench.core.card.card import ModelCard
from workbench.core.card.options import card_format
from workbench.core.evaluation import METRICS
from workbench.core.presentation.documents import to_html, to_markdown, to_pdf


def write_card(card: ModelCard, path: Path) -> None:
    match card_format(path):
        case ".html":
            write_file(path, to_html(card.document).encode())
        case ".pdf":
            write_file(path, to_pdf(card.document))
        case ".json":
            write_file(path, msgspec.json.format(msgspec.json.encode(card)))
        case _:
            folder = path.with_name(f"{path.stem}-plots")
            text, pictures = to_markdown(card.document, folder.name)
            write_file(path, f"---\n{_front_matter(card)}---\n\n{text}".encode())
            folder.mkdir(exist_ok=True)
            for name, svg in pictures.items():
                write_file(folder / name, svg.encode())


def _front_matter(card: ModelCard) -> str:
    """The metadata that a Hugging Face model repository reads."""
    figures = card.figures["test"] or card.figures["models"][card.figures["selected"]] | card.figures["policy"]
    figures = figures | figures.get("restated", {})
    if card.is_draft and (nested := card.figures.get("nested")) and not figures["against_leader"]:
        figures |= {key: nested[key] for key in ("roc_auc", "log_loss")}
    keys = (*METRICS, "recall", "precision", "f1")
    result = {
        "task": {"type": "tabular-classification"},
        "dataset": {"name": card.data, "type": "tabular", "split": "validation" if card.is_draft else "test"},
        "metrics": [{"type": key, "value": figures[key]} for key in keys if figures[key] is not None],
    }
    metadata = {
        "pipeline_tag": "tabular-classification",
        "tags": ["tabular", "classifier-workbench"],
        "model-index": [{"name": " ".join(card.document.title.split()), "results": [result]}],
    }
    return yaml.safe_dump(metadata, allow_unicode=True, sort_keys=False, width=math.inf)
