"""Features that the models can do without. They keep their role, so the split and the test set stay as they were."""

from collections.abc import Sequence

from workbench.core.base import InputError, Notice
from workbench.core.presentation import formats


def without_spare(features: Sequence[str], spare: Sequence[str]) -> tuple[tuple[str, ...], tuple[Notice, ...]]:
    kept = tuple(name for name in features if name not in spare)
    if len(kept) == len(features):
        return kept, ()
    if not kept:
        raise InputError("Every feature is left out as spare. Use at least one of them again.", settings=("spare",))
    message = (
        f"The models do without {formats.counted(len(features) - len(kept), 'spare column')}. If the development "
        "rows chose the others, the development figures are a little optimistic; the test set is the same as before."
    )
    return kept, (Notice("spare_columns", message),)
