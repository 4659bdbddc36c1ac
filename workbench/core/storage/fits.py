"""Fitted state as named arrays and scalars, held strictly to the fields that its dataclass declares.

No family is named here, so a new one is stored as soon as it is in the catalogue.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeAliasType, Union, get_args, get_origin, get_type_hints

import msgspec
import numpy as np

from workbench.core.features import Encoder
from workbench.core.models import CATALOGUE, CalibratedModel, Calibrator, Model, Predictor
from workbench.core.storage import schema
from workbench.core.storage.archive import BOOLS, FLOATS, INTS, Arrays

_KINDS = {"Floats": FLOATS + INTS, "Ints": INTS, "Bools": BOOLS}


class UnknownFamily(Exception):
    """A later version may add a family without changing the format."""


def family_of(name: str) -> type[Model]:
    if name not in CATALOGUE:
        raise UnknownFamily(name)
    return CATALOGUE[name]


def store_predictor(predictor: Predictor, arrays: Arrays) -> schema.Predictor:
    assert isinstance(predictor, CalibratedModel)
    record = schema.copied(_stored(predictor, arrays), schema.Predictor)
    restore_predictor(record, arrays)  # a fit that is not what it declares must fail now, and not on opening
    return record


def restore_predictor(record: schema.Predictor, arrays: Arrays) -> CalibratedModel:
    return CalibratedModel(
        classes=record.classes,
        encoder=_restored(record.encoder, Encoder, arrays),
        model=_restored_fit(record.model, arrays),
        calibrator=_restored(record.calibrator, Calibrator, arrays),
        prior_shift=arrays.get(record.prior_shift, FLOATS, (len(record.classes),)),
        fault=record.fault,
    )


def store_calibrator(calibrator: Calibrator, arrays: Arrays) -> schema.Fields:
    return _stored(calibrator, arrays)


def restore_calibrator(record: schema.Fields, arrays: Arrays) -> Calibrator:
    return _restored(record, Calibrator, arrays)


@cache
def declared_fields(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind)}


def _stored(value: Any, arrays: Arrays) -> Any:
    if isinstance(value, np.ndarray):
        # By value, because a blend holds copies of other models.
        return schema.builtins_of(arrays.put(value, by_value=True))
    if is_dataclass(value):
        named = {field.name: _stored(getattr(value, field.name), arrays) for field in fields(value)}
        return {"family": value.name, "fit": named} if isinstance(value, Model) else named
    if isinstance(value, tuple | list):
        return [_stored(each, arrays) for each in value]
    if isinstance(value, dict):
        return {key: _stored(each, arrays) for key, each in value.items()}
    return schema.builtins_of(value)


def _restored(value: Any, hint: Any, arrays: Arrays) -> Any:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if isinstance(hint, TypeAliasType) and hint.__name__ not in _KINDS:
        return _restored(value, hint.__value__, arrays)
    if isinstance(origin, TypeAliasType) or origin is np.ndarray:
        return arrays.get(msgspec.convert(value, schema.Array), _KINDS.get(origin.__name__, FLOATS + INTS + BOOLS))
    if origin is Union:
        return _restored_choice(value, parts, arrays)
    if isinstance(hint, type) and issubclass(hint, Model):
        if not isinstance(model := _restored_fit(msgspec.convert(value, schema.Fit), arrays), hint):
            raise ValueError(f"a {model.name} model is out of place")
        return model
    if isinstance(hint, type) and is_dataclass(hint):
        return _restored_fields(value, hint, arrays)
    if origin in (tuple, list):
        items = msgspec.convert(value, list)
        hints = parts[:1] * len(items) if origin is list or parts[-1] is ... else parts
        return origin(_restored(item, each, arrays) for item, each in zip(items, hints, strict=True))
    if origin in (dict, Mapping):
        return {key: _restored(each, parts[1], arrays) for key, each in msgspec.convert(value, dict[str, Any]).items()}
    return msgspec.convert(value, hint)


def _restored_fit(record: schema.Fit, arrays: Arrays) -> Model:
    return _restored_fields(record.fit, family_of(record.family), arrays)


def _restored_fields[T](value: Any, kind: type[T], arrays: Arrays) -> T:
    named, declared = msgspec.convert(value, dict[str, Any]), declared_fields(kind)  # type: ignore[arg-type]
    if odd := named.keys() ^ declared.keys():
        raise ValueError(f"a fitted model has an unknown or missing field: {', '.join(sorted(odd))}")
    return kind(**{name: _restored(named[name], hint, arrays) for name, hint in declared.items()})


def _restored_choice(value: Any, hints: tuple[Any, ...], arrays: Arrays) -> Any:
    """The first that fits. Dataclasses are told apart by their fields, and a whole number stays one."""
    *others, last = sorted(hints, key=lambda hint: (hint is not type(None), hint is float))
    for hint in others:
        with suppress(ValueError, msgspec.ValidationError):
            return _restored(value, hint, arrays)
    return _restored(value, last, arrays)
