"""An edit as an entry of the log."""

from collections.abc import Iterator

from workbench.core.models import label_of
from workbench.core.project.changes import from_to, membership, setup_changes, setup_of
from workbench.core.project.project import Project


def log_entry(label: str, old: Project, new: Project) -> str:
    """The label of an edit, then all that it changed."""
    before, after = (setup_of(each.preparation, each.plan, each.policy) for each in (old, new))
    changes = [*setup_changes(before, after), *_choice_changes(old, new)]
    return ". ".join([label, *changes])


def _choice_changes(old: Project, new: Project) -> Iterator[str]:
    if old.model and new.model and old.model != new.model:
        yield from_to("Chosen model", label_of(old.model), label_of(new.model))
    yield from membership("Subgroups", *([" × ".join(names) for names in each.subgroups] for each in (old, new)))
    yield from membership("Scenarios", *([scenario.name for scenario in each.scenarios] for each in (old, new)))
    for key in old.card_text | new.card_text:
        if (before := old.card_text.get(key, "")) != (after := new.card_text.get(key, "")):
            yield from_to(f"Card, {key.replace('_', ' ')}", _excerpt(before), _excerpt(after))


def _excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text and f"“{text if len(text) <= 80 else f'{text[:40]}…{text[-39:]}'}”"
