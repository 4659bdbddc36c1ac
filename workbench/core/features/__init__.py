"""The encoding that is learned in a fold: numbers, categories, dates and text."""

lazy from workbench.core.features.crossfitting import Outcomes, word_leans
lazy from workbench.core.features.encoding import Design, Encoder
lazy from workbench.core.features.extremes import usual_range
lazy from workbench.core.features.inputs import MISSING, OTHER, RARE, CategoryInput, NumberInput
lazy from workbench.core.features.text import LEAST_HOLDERS, Bag, Sparse
lazy from workbench.core.features.training import TEXT_ROWS, text_inputs, training_design
lazy from workbench.core.features.words import as_written, word_spans, words_in

__all__ = [
    "LEAST_HOLDERS",
    "MISSING",
    "OTHER",
    "RARE",
    "TEXT_ROWS",
    "Bag",
    "CategoryInput",
    "Design",
    "Encoder",
    "NumberInput",
    "Outcomes",
    "Sparse",
    "as_written",
    "text_inputs",
    "training_design",
    "usual_range",
    "word_leans",
    "word_spans",
    "words_in",
]
