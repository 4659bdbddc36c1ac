"""Format 1's document as format 2's.

Format 1 was a dump of the first release's classes. Fields are only added, renamed or taken out by name, so the schema
still refuses whatever is unknown or missing. Each added value is the one that behaves as the release did.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.decision import Policy
from workbench.core.project import settings_digest
from workbench.core.storage.archive import Arrays
from workbench.core.storage.schema import builtins_of, copied
from workbench.core.storage.tables import store_texts
from workbench.core.study import Plan

type Json = dict[str, Any]

_LONG = b"\xff"  # in a packed cell, starts the place of its text in the list `long`
_CONFIDENCE = 0.9  # for a floor that is set from now on; the release's floors had no margin
_UNKNOWN_READING = dict.fromkeys(
    ("encoding", "separator", "header_row", "data_row", "decimal", "date_order", "sheet")
) | {"missing_marks": [], "pad_short_rows": False, "keep_last_rows": False}
_FIT_ADDITIONS: dict[str, Json] = {
    "logistic": {"words": []},
    "svm": {"words": []},
    "naive_bayes": {"words": []},
    "tree": {"is_screened": False},
}
_NO_LEDGER = {"runs": [], "current": "", "exposures": {}, "versions": [], "version": 1, "checks": []}
_NO_RECIPE = {"steps": [], "roles": {}, "outcome_delay": 0.0, "appended": []}


def _adding(old: Json, **new: Any) -> Json:
    if known := old.keys() & new.keys():
        raise ValueError(f"it has an unknown field: {', '.join(sorted(known))}")
    return old | new


def _without(old: Json, *names: str) -> Json:
    if absent := set(names) - old.keys():
        raise ValueError(f"it lacks a field: {', '.join(sorted(absent))}")
    return {name: value for name, value in old.items() if name not in names}


def _changing(old: Json, **changes: Callable[[Any], Any]) -> Json:
    """Each named field goes through its function: item by item if it is a list, and not at all if it is null."""

    def changed(value: Any, change: Callable[[Any], Any]) -> Any:
        if isinstance(value, list):
            return [change(each) for each in value]
        return None if value is None else change(value)

    return _without(old, *changes) | {name: changed(old[name], change) for name, change in changes.items()}


def _notice(old: Json) -> Json:
    return _adding(old, parts=[])


def _spec(old: Json) -> Json:
    return _adding(old, unit="", reads_limits=False, century_turn=0, list_separator="")


def _reading(old: Json) -> Json:
    return _adding(_changing(old, proposed=_spec, notices=_notice), kinds=[])


def _plan(old: Json) -> Json:
    return _adding(old, split="auto", spare=[], terms=None)


def _policy(old: Json) -> Json:
    confidence = None if old["goal"] in ("recall", "precision", "specificity") else _CONFIDENCE
    return _adding(old, confidence=confidence, is_legacy=bool(old["capacity"] or old["prevalence"]))


def _scenario(old: Json) -> Json:
    return _adding(_changing(old, policy=_policy), pinned=None)


def _rule(old: Json) -> Json:
    return _adding(_changing(old, policy=_policy), odds_factor=1.0, calendar={"weekdays": "1111111", "stamps": 0})


def _look(old: Json) -> Json:
    look = _changing(old, plan=_plan, policy=_policy)
    digest = settings_digest(copied(look["plan"], Plan), copied(look["policy"], Policy))
    return _adding(look, digest=digest, fingerprint="")


def _encoder(old: Json) -> Json:
    inputs = _changing(
        old,
        numbers=lambda number: _adding(number, margin=1.0, derived=None),
        categories=lambda category: _adding(category, choice="", separator=""),
    )
    return _adding(inputs, texts=[])


def _cases(old: Json) -> Json:
    return {"units": None, "tie_keys": None, "coverage": old["coverage"]}


def _profile(old: Json) -> Json:
    return _adding(old, design_effect=1.0)


def _reference(old: Json) -> Json:
    return _adding(_changing(old, specs=_spec, features=_profile, score=_profile), pooled=None, is_restated=False)


def _looks_on_card(card: Json) -> list[Json]:
    """Without the data, only the card counted them."""
    figures = card["figures"]
    if not (test := figures["test"]):
        return []
    unknown = {"when": "", "digest": "", "fingerprint": "", "plan": None, "policy": None, "threshold": None}
    return [{"model": figures["selected"], "rows": test["rows"]} | unknown] * test["looks"]


def _checksum_on_card(card: Json) -> str:
    blocks = (block for section in card["document"]["sections"] for block in section["blocks"])
    facts = (fact for block in blocks if block["kind"] == "facts" for fact in block["items"])
    return next((value for name, value in facts if name == "SHA-256"), None) or ""


@dataclass(frozen=True)
class Upgrade:
    """The parts that hold arrays, which format 1 gave by name alone."""

    arrays: Arrays
    with_data: bool

    def content(self, old: Json) -> Json:
        if old["analysis"] is None:
            return _adding(self._handover(old["handover"]), **_without(old, "analysis", "handover"))
        return _adding(self._project(old["analysis"]), **_without(old, "analysis", "handover"))

    def _array(self, member: str) -> Json:
        return builtins_of(self.arrays.describe(member))

    def _project(self, old: Json) -> Json:
        runs, looks = [], [_look(look) for look in old["looks"]]
        if old["study"] is not None:
            runs.append(
                _changing({name: old[name] for name in ("study", "final")}, study=self._study, final=self._final)
            )
            if old["final"] is not None:
                looks[-1]["fingerprint"] = old["study"]["source"]
        choices = _changing(
            _without(old, "table", "study", "final", "looks"), plan=_plan, policy=_policy, scenarios=_scenario
        )
        runs = [_adding(run, preparation=None, recalibration=None, when="") for run in runs]
        return _adding(
            choices,
            kind="project",
            recipe=_NO_RECIPE,
            lookups={},
            ledger=_NO_LEDGER,
            source=self._table(old["table"]),
            runs=runs,
            looks=looks,
        )

    def _table(self, old: Json) -> Json | None:
        if not old["columns"]:  # it stood for rows of the whole table
            return None
        table = _changing(old, columns=self._column, notices=_notice, reading=_reading)
        return _adding(table, rows=table["columns"][0]["values"]["shape"][0])

    def _column(self, old: Json) -> Json:
        column = _changing(old, spec=_spec, values=self._array, notices=_notice, cells=self._cells)
        has_own = self.with_data and old["levels"] != old["spec"]["levels"]
        return column | {"levels": builtins_of(store_texts(old["levels"], self.arrays)) if has_own else None}

    def _cells(self, old: Json) -> Json | None:
        if not self.with_data:
            return None
        packed, long = self.arrays.load(old["texts"]).tolist(), old["long"]
        texts = [long[int(each[1:])] if each[:1] == _LONG else each.decode() for each in packed]
        cells = _changing(_without(old, "texts", "long"), codes=self._array)
        return cells | {"texts": builtins_of(store_texts(texts, self.arrays))}

    def _study(self, old: Json) -> Json:
        study = _changing(old, plan=_plan, development=self._development, results=self._result)
        study["development"]["seed"] = old["plan"]["seed"] + 1
        return _adding(study, cases=_cases(old["development"]), selected=None, nested=None)  # so the best figure leads

    def _development(self, old: Json) -> Json:
        development = _changing(
            _without(old, "truth", "coverage"),
            table=self._table,
            rows=self._array,
            folds=lambda fold: _changing(fold, training=self._array, held_out=self._array),
            split=lambda split: _adding(split, copies=0, keeps_history=False),
            notices=_notice,
        )
        unknown = builtins_of(self.arrays.put(np.empty(0, np.int64)))  # the repairs find them
        return _adding(development, test_rows=unknown, copies=None)

    def _predictions(self, scored: Json) -> Json:
        """All else of it follows from the rows."""
        if scored.keys() != {"truth", "probabilities", "entities", "time", "is_probability", "coverage"}:
            raise ValueError("a model’s predictions have an unknown or missing field")
        return self._array(scored["probabilities"])

    def _result(self, old: Json) -> Json:
        result = _changing(_without(old, "scored"), uncalibrated=self._predictions, predictor=self._predictor)
        return _adding(result, probabilities=self._predictions(old["scored"]))

    def _final(self, old: Json) -> Json:
        final, scored = (
            _changing(_without(old, "scored"), rule=_rule, table=self._table, rows=self._array),
            old["scored"],
        )
        return _adding(final, probabilities=self._predictions(scored), cases=_cases(scored))

    def _predictor(self, old: Json) -> Json:
        predictor = _changing(
            old,
            encoder=_encoder,
            model=self._model,
            calibrator=lambda calibrator: _changing(calibrator, offsets=self._array, knots=self._array),
            prior_shift=self._array,
        )
        return _adding(predictor, fault="")

    def _model(self, old: Json) -> Json:
        return old | {"fit": _adding(self._fitted(old["fit"]), **_FIT_ADDITIONS.get(old["family"], {}))}

    def _fitted(self, old: Any) -> Any:
        """The only strings in the release's fits are the names of arrays."""
        match old:
            case str():
                return self._array(old)
            case list():
                return [self._fitted(each) for each in old]
            case dict():
                return {name: self._fitted(each) for name, each in old.items()}
        return old

    def _handover(self, old: Json) -> Json:
        scorer = _adding(
            _changing(old["scorer"], specs=_spec, predictor=self._predictor, rule=_rule),
            checksum=_checksum_on_card(old["card"]),
            habits={"asked": _UNKNOWN_READING, "found": _UNKNOWN_READING},
            codes={},
            open_ended=[],
            target_kind="",
            is_stale=False,
            is_changed=False,
            entity=None,
            replay=None,
            version="",
        )
        handover = _changing(old, reference=_reference) | {"scorer": scorer}
        return _adding(handover, kind="without-data", changes=[], checks=[], looks=_looks_on_card(old["card"]))
