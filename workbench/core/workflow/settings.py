"""Named settings, checked against their declared types at the door."""

import os
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

import msgspec

from workbench.core.base import InputError, write_list

Texts = tuple[str, ...]  # a setting that may be repeated
Paths = tuple[Path, ...]
_WANTED = {float: "one number", int: "one whole number", bool: "true or false", str: "one text", Path: "a path"}


@dataclass(frozen=True, kw_only=True)
class Settings:
    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """A list repeats a setting, a dictionary gives KEY=VALUE for each entry, and None leaves it as by default."""
        kinds = {field.name: field.type for field in fields(cls)}
        if unknown := [name for name in given if name not in kinds]:
            near = get_close_matches(unknown[0], kinds, 1, 0.7)
            advice = f" Did you mean “{near[0]}”?" if near else ""
            raise InputError(f"There is no setting “{unknown[0]}”.{advice}")
        entries = {name: _entries(value) for name, value in given.items()}
        return cls(**{name: _converted(name, each, kinds[name]) for name, each in entries.items() if each})

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> Self:
        """For a front end that has settings of its own beside these."""
        return cls.of({name: value for name, value in given.items() if name in cls.__dataclass_fields__})


def _entries(value: Any) -> list[Any]:
    value = value.tolist() if hasattr(value, "tolist") else value  # from NumPy or pandas
    if isinstance(value, Mapping):
        return [f"{key}={_text(each)}" for key, each in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [each.tolist() if hasattr(each, "tolist") else each for each in value]
    return [] if value is None else [value]


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        value = [f"{old}:{new}" for old, new in value.items()]
    return write_list(list(map(str, value))) if isinstance(value, list | tuple) else str(value)


def _converted(name: str, entries: list[Any], kind: Any) -> Any:
    if kind == Texts:
        return tuple(map(_text, entries))
    if kind == Paths:
        return tuple(_converted(name, [each], Path) for each in entries)
    kind = getattr(kind, "__value__", kind)
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    value = entries[0] if len(entries) == 1 else entries
    if kind is Path and isinstance(value, str | os.PathLike):
        return Path(value)
    if kind is str and type(value) is int:  # a sheet named 2024, or a capacity per 100
        return str(value)
    try:
        return float(value) if kind is float and isinstance(value, str) else msgspec.convert(value, kind, strict=False)
    except ValueError:
        wanted = f"one of {', '.join(get_args(kind))}" if get_origin(kind) is Literal else _WANTED[kind]
        raise InputError(f"Give {wanted}, not {reprlib.repr(value)}.", settings=(name,)) from None


def require(holds: object, message: str, *settings: str) -> None:
    if not holds:
        raise InputError(message, settings=settings)
