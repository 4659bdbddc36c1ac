"""The project that a save would replace: what it holds, and the looks at the test set that must outlive it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from workbench.core.decision.policy import Policy
from workbench.core.destinations import WouldReplace
from workbench.core.project.project import Look, Project
from workbench.core.storage.archive import read_content
from workbench.core.study.plan import Plan

DATA, MODELS, LOOKS = "the data", "a trained model", "looks at its test set"
_TEXT, _SCENARIOS = "text for the card", "pinned scenarios"


@dataclass(frozen=True)
class Seen:
    """A look at the test set as a project without the data keeps it: its settings may name a rare class."""

    when: str
    model: str
    rows: int
    settings: str  # a digest

    @classmethod
    def of(cls, look: Look) -> Seen:
        digest = sha256(msgspec.json.encode(_as_stored((look.plan, look.policy)), order="sorted")).hexdigest()
        return cls(look.when, look.model, look.rows, digest)

    @property
    def look(self) -> Look:
        return Look(self.when, self.model, Plan(), Policy(), None, self.rows)


def _as_stored(settings: tuple[Plan, Policy]) -> tuple[Plan, Policy]:
    """So that a cost of 5 and one of 5.0 have the same digest."""
    return msgspec.convert(msgspec.to_builtins(settings), tuple[Plan, Policy])


@dataclass(frozen=True)
class Holdings:
    """What a project holds, as far as replacing it goes."""

    checksum: str
    columns: frozenset[str]  # empty without the data
    parts: tuple[str, ...]
    source: str = ""  # the fingerprint of the table that was trained on
    is_tested: bool = False
    seen: tuple[Seen, ...] = ()
    looks: tuple[Look, ...] = ()  # the same looks, as fully as they are known

    @classmethod
    def of(cls, project: Project) -> Holdings:
        table, study, looks = project.table, project.study, project.looks
        held = {DATA: True, MODELS: study, LOOKS: looks, _TEXT: any(project.card_text.values())}
        parts = tuple(part for part, is_held in (held | {_SCENARIOS: project.scenarios}).items() if is_held)
        names, source = frozenset(spec.name for spec in table.schema), study.source if study else ""
        return cls(table.checksum, names, parts, source, bool(project.final), tuple(map(Seen.of, looks)), looks)

    @classmethod
    def planned(cls, untrained: Project, without_data: bool, earlier: Holdings | None) -> Holdings:
        """What a project will hold once it is trained, and has taken over the earlier looks."""
        if without_data:
            return cls.without_data(untrained.table.checksum, "", False, earlier.seen if earlier else ())
        return replace(held := cls.of(untrained), parts=(*held.parts, MODELS))

    @classmethod
    def without_data(cls, checksum: str, source: str, is_tested: bool, seen: Sequence[Seen]) -> Holdings:
        parts, looks = (MODELS, LOOKS) if seen else (MODELS,), tuple(each.look for each in seen)
        return cls(checksum, frozenset(), parts, source, is_tested, tuple(seen), looks)


def read_holdings(path: Path) -> Holdings | None:
    """None unless it is a project that this version reads. No array is loaded, so a large one is quick."""
    if not path.is_file():
        return None
    try:
        content = read_content(path)
        return _whole(content["analysis"]) if content["analysis"] else _handed_on(content)
    except Exception:
        return None


def _whole(project: dict[str, Any]) -> Holdings:
    table, study, looks = project["table"], project["study"], msgspec.convert(project["looks"], tuple[Look, ...])
    held = {DATA: True, MODELS: study, LOOKS: looks, _TEXT: any(project["card_text"].values())}
    parts = tuple(part for part, is_held in (held | {_SCENARIOS: project["scenarios"]}).items() if is_held)
    names, source = frozenset(column["spec"]["name"] for column in table["columns"]), study["source"] if study else ""
    return Holdings(table["checksum"], names, parts, source, bool(project["final"]), tuple(map(Seen.of, looks)), looks)


def _handed_on(content: dict[str, Any]) -> Holdings:
    scorer, card = content["handover"]["scorer"], content["handover"]["card"]
    seen = msgspec.convert(content.get("seen", ()), tuple[Seen, ...]) or looks_on_card(card["figures"])
    checksum = scorer.get("checksum") or checksum_on_card(card)
    return Holdings.without_data(checksum, content.get("source", ""), scorer["is_final"], seen)


def looks_on_card(figures: dict[str, Any]) -> tuple[Seen, ...]:
    """The first release kept these, and the checksum, only on the card of a project without the data."""
    test = figures["test"]
    return (Seen("", figures["selected"], test["rows"], ""),) * test["looks"] if test else ()


def checksum_on_card(card: object) -> str:
    return msgspec.json.encode(card).decode().partition('["SHA-256","')[2][:64]


def forgotten(earlier: Holdings | None, new: Holdings) -> list[int]:
    """The places of the earlier looks at the same data that `new` does not count. The very same test is no new look."""
    if earlier is None or earlier.checksum != new.checksum:
        return []
    own, places, is_same_table = list(new.seen), [], earlier.source == new.source
    for place, seen in enumerate(earlier.seen):
        is_final = earlier.is_tested and place == len(earlier.seen) - 1
        # Each final test was of its own table, even if both were made in one second.
        rivals = own[:-1] if is_final and new.is_tested and not is_same_table else own
        twins = [each for each in rivals if (each.when, each.model, each.rows) == (seen.when, seen.model, seen.rows)]
        twins = [each for each in twins if each.settings in (seen.settings, Seen.of(seen.look).settings)]
        if is_same_table and new.is_tested:
            twins += [each for each in own if each == new.seen[-1] and replace(each, when=seen.when) == seen]
        if twins:
            own.remove(twins[0])
        else:
            places.append(place)
    return places


def with_looks_of(earlier: Holdings | None, project: Project) -> Project:
    """Saving over a project of the same data does not make its test rows unseen."""
    if earlier and (places := forgotten(earlier, Holdings.of(project))):
        return replace(project, looks=(*(earlier.looks[place] for place in places), *project.looks))
    return project


def refuse_losing(earlier: Holdings | None, new: Holdings, name: str) -> None:
    if earlier is None:
        raise WouldReplace(f"“{name}” is a project that is damaged, or from a newer version.")
    is_same = earlier.checksum == new.checksum
    if lost := [part for part in earlier.parts if part not in new.parts and part != LOOKS]:
        raise WouldReplace(f"“{name}” is a fuller project: {' and '.join(lost)} in it would be lost.")
    if DATA not in new.parts and forgotten(earlier, new):
        raise WouldReplace(f"“{name}” records {LOOKS} that this project’s card does not count.")
    if not is_same and (earlier.seen or not earlier.columns <= new.columns):
        raise WouldReplace(f"“{name}” is a project of other data, which would be lost.")
