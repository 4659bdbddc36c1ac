"""The model card: one content model and its formats."""

lazy from workbench.core.card.card import Command, Evidence, ModelCard, gather_evidence, model_card
lazy from workbench.core.card.caveats import checklist, review
lazy from workbench.core.card.checks import check_calibration, compare_with_development
lazy from workbench.core.card.export import write_card
lazy from workbench.core.card.options import CARD_FORMATS, PROMPTS, read_card_text
lazy from workbench.core.card.results import looks_sentence
lazy from workbench.core.card.withholding import Rarities, only, public_recipe, withheld

__all__ = [
    "CARD_FORMATS",
    "PROMPTS",
    "Command",
    "Evidence",
    "ModelCard",
    "Rarities",
    "check_calibration",
    "checklist",
    "compare_with_development",
    "gather_evidence",
    "looks_sentence",
    "model_card",
    "only",
    "public_recipe",
    "read_card_text",
    "review",
    "withheld",
    "write_card",
]
