"""Bad input, with the way out in Python's terms."""

from collections.abc import Iterator
from contextlib import contextmanager

from workbench.core.base import InputError


@contextmanager
def naming_keywords() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        keywords = ", ".join(f"{setting}=" for setting in error.settings)
        examples = " or ".join(f"{setting}={[list(values)]!r}" for setting, values in error.examples)
        error.args = (error.worded(keywords, examples),)
        raise
