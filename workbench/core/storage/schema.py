"""What a project file holds. No record has a default, and none admits a field that it does not name.

A change here is a change of format: see docs/project-format.md.
"""

from typing import Any, Literal

import msgspec
import numpy as np

FORMAT, VERSION = "classifier-workbench-project", 2

type Strings = tuple[str, ...]
type Interval = tuple[float, float] | None
type Settings = dict[str, str | int | float]
type Fields = dict[str, Any]  # checked against what a family, the encoder or the card declares
type Dtype = Literal[
    "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16", "float32", "float64"
]
type ColumnType = Literal["number", "count", "binary", "category", "ordered", "choices", "date", "identifier", "text"]
type Role = Literal["feature", "target", "entity", "time", "partition", "score", "ignored"]
type Goal = Literal["threshold", "cost", "capacity", "recall", "precision", "specificity", "f1", "youden"]


class Record(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


def copied[T](value: object, kind: type[T]) -> T:
    """A plain value as its record, or back. A field that the record lacks is an error, so none is lost in silence."""
    return msgspec.convert(builtins_of(value), kind)


def builtins_of(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=np.generic.item)


class Array(Record, frozen=True):
    member: str
    dtype: Dtype
    shape: tuple[int, ...]


# The source


class Remedy(Record, frozen=True):
    label: str
    action: str
    column: str | None
    values: Strings


class Notice(Record, frozen=True):
    code: str
    message: str
    column: str | None
    severity: Literal["info", "warning"]
    remedies: tuple[Remedy, ...]
    parts: tuple[Notice, ...]


class ColumnSpec(Record, frozen=True):
    name: str
    type: ColumnType
    role: Role
    reason: str
    confirmed: bool
    missing_marks: Strings
    levels: Strings
    kept_apart: Strings
    decimal: str
    date_order: str
    unsettled: Strings
    has_namesake: bool
    unit: str
    reads_limits: bool
    century_turn: int
    list_separator: str


class ReadOptions(Record, frozen=True):
    encoding: str | None
    separator: str | None
    header_row: int | None
    data_row: int | None
    decimal: str | None
    date_order: str | None
    sheet: str | None
    missing_marks: Strings
    pad_short_rows: bool
    keep_last_rows: bool


class MergedCell(Record, frozen=True):
    first_line: int
    last_line: int
    text: str


class Reading(Record, frozen=True):
    asked: ReadOptions
    found: ReadOptions
    proposed: tuple[ColumnSpec, ...]
    sheets: Strings
    notices: tuple[Notice, ...]
    merged: tuple[MergedCell, ...]
    kinds: Strings


class SkippedRow(Record, frozen=True):
    line: int
    reason: str
    text: str
    is_fault: bool


class Texts(Record, frozen=True):
    """Text i is utf8[offsets[i]:offsets[i + 1]]."""

    offsets: Array
    utf8: Array


class Cells(Record, frozen=True):
    texts: Texts
    codes: Array | None


class Column(Record, frozen=True):
    spec: ColumnSpec
    values: Array
    levels: Texts | None  # None: the spec's
    cells: Cells | None
    notices: tuple[Notice, ...]


class Table(Record, frozen=True):
    name: str
    checksum: str
    rows: int
    columns: tuple[Column, ...]
    reading: Reading | None
    skipped: tuple[SkippedRow, ...]
    notices: tuple[Notice, ...]


# The analyst's choices


class AddColumn(Record, frozen=True, tag_field="kind", tag="add"):
    name: str
    formula: str
    enabled: bool


class KeepRows(Record, frozen=True, tag_field="kind", tag="keep"):
    formula: str
    enabled: bool


class LabelLevels(Record, frozen=True, tag_field="kind", tag="label"):
    column: str
    labels: tuple[tuple[str, str], ...]
    order: Strings
    enabled: bool


class LookUp(Record, frozen=True, tag_field="kind", tag="look-up"):
    table: str
    keys: tuple[tuple[str, str], ...]
    columns: tuple[tuple[str, str], ...]
    enabled: bool


type Step = AddColumn | KeepRows | LabelLevels | LookUp


class Recipe(Record, frozen=True):
    steps: tuple[Step, ...]
    roles: dict[str, Role]
    outcome_delay: float
    appended: Strings


class Plan(Record, frozen=True):
    positive: Strings
    merged_classes: tuple[Strings, ...]
    dropped_classes: Strings
    drop_duplicates: bool
    test_size: float
    comparison: Literal["auto", "folds", "validation"]
    seed: int
    models: Strings
    settings: dict[str, Settings]
    metric: str
    calibration: Literal["auto", "none", "sigmoid", "isotonic"]
    exact: bool
    split: Literal["auto", "random"]
    spare: Strings
    terms: Policy | None


class Costs(Record, frozen=True):
    fp: float
    fn: float
    tp: float
    tn: float
    intervention: float
    success: float


class Capacity(Record, frozen=True):
    slots: int
    per: Literal["day", "week", "month", "cases"]
    cases: int


class Policy(Record, frozen=True):
    goal: Goal
    threshold: float | None
    floor: float
    costs: Costs | None
    capacity: Capacity | None
    prevalence: float | None
    volume: int | None
    class_costs: tuple[tuple[float, ...], ...]
    confidence: float | None
    is_legacy: bool


class Pinned(Record, frozen=True):
    label: str
    figures: dict[str, str]
    terms: str
    run: str


class Scenario(Record, frozen=True):
    name: str
    policy: Policy
    model: str
    pinned: Pinned | None


# What was fitted and predicted


class Target(Record, frozen=True):
    column: str
    classes: Strings
    members: tuple[Strings, ...]


class Split(Record, frozen=True):
    comparison: Literal["folds", "validation"]
    development: tuple[int, ...]
    test: tuple[int, ...]
    left_out: dict[str, int]
    entity: str | None
    time: str | None
    partition: str | None
    copies: int
    keeps_history: bool


class Fold(Record, frozen=True):
    training: Array
    held_out: Array


class Development(Record, frozen=True):
    table: Table | None  # None: these rows of the project's table, which has not changed since training
    rows: Array
    test_rows: Array
    target: Target
    features: Strings
    folds: tuple[Fold, ...]
    split: Split
    copies: Array | None
    seed: int
    notices: tuple[Notice, ...]


class Fit(Record, frozen=True):
    family: str
    fit: Fields


class Predictor(Record, frozen=True):
    classes: Strings
    encoder: Fields
    model: Fit
    calibrator: Fields
    prior_shift: Array
    fault: str


class ExistingScore(Record, frozen=True):
    column: str
    lowest: float
    is_probability: bool


class Summary(Record, frozen=True):
    values: dict[str, float | None]
    intervals: dict[str, Interval]


class Comparison(Record, frozen=True):
    difference: float | None
    interval: Interval
    clearly_worse: bool


class Result(Record, frozen=True):
    name: str
    kind: Literal["model", "score", "baseline"]
    probabilities: Array  # of the held-out rows, fold after fold
    uncalibrated: Array | None
    summary: Summary
    predictor: Predictor | None
    existing: ExistingScore | None
    settings: Settings
    tuned: Strings
    notes: Strings
    fit_seconds: float | None
    predict_seconds: float | None


class Cases(Record, frozen=True):
    """What is slow to find again about the rows that some predictions are for."""

    units: Array | None
    tie_keys: Array | None  # None: they are found on opening
    coverage: float


class Study(Record, frozen=True):
    plan: Plan
    source: str
    development: Development
    cases: Cases
    results: tuple[Result, ...]
    failures: dict[str, str]
    comparisons: dict[str, Comparison]
    selected: str | None
    nested: Summary | None


class Calendar(Record, frozen=True):
    weekdays: str
    stamps: int


class Rule(Record, frozen=True):
    policy: Policy
    threshold: float | None
    odds_factor: float
    calendar: Calendar


class FinalTest(Record, frozen=True):
    model: str
    rule: Rule
    table: Table | None  # as the development's
    rows: Array
    cases: Cases
    probabilities: Array
    summary: Summary


class Preparation(Record, frozen=True):
    source: Table | None  # None: the project's
    recipe: Recipe
    lookups: dict[str, Table]  # those that differ from the project's


class Recalibration(Record, frozen=True):
    model: str
    calibrator: Fields
    truth: Array  # of the later rows, as are the next four
    probabilities: Array
    entities: Array | None
    time: Array | None
    tie_keys: Array | None
    scale: Array
    keys: Array


class Run(Record, frozen=True):
    preparation: Preparation | None  # None: it had no recipe
    study: Study
    final: FinalTest | None
    recalibration: Recalibration | None
    when: str


# The record of what was done


class Look(Record, frozen=True):
    when: str
    model: str
    rows: int
    digest: str
    fingerprint: str
    plan: Plan | None
    policy: Policy | None
    threshold: float | None


class Event(Record, frozen=True):
    when: str
    what: str


class Setup(Record, frozen=True):
    file: str
    data: str
    options: ReadOptions
    specs: tuple[ColumnSpec, ...]
    recipe: Recipe
    plan: Plan
    policy: Policy


class KeptRun(Record, frozen=True):
    key: str
    number: int
    when: str
    setup: Setup
    classes: Strings
    model: str
    summary: Summary
    rows: Array
    truth: Array
    units: Array | None
    probabilities: Array
    is_probability: bool
    test: Summary | None
    name: str
    starred: bool


class Exposure(Record, frozen=True):
    runs: Strings
    developed: Array
    sealed: Array


class Version(Record, frozen=True):
    number: int
    when: str
    reason: str
    project: Project
    notes: Strings


class Check(Record, frozen=True):
    when: str
    file: str
    key: str
    version: str
    rows: int
    until: str
    verdict: str
    figures: Summary | None
    score_psi: float
    drifted: int


class Ledger(Record, frozen=True):
    runs: tuple[KeptRun, ...]
    current: str
    exposures: dict[str, Exposure]
    versions: tuple[Version, ...]
    version: int
    checks: tuple[Check, ...]


class Project(Record, frozen=True, tag_field="kind", tag="project"):
    source: Table
    recipe: Recipe
    lookups: dict[str, Table]
    plan: Plan
    runs: tuple[Run, ...]
    chosen: str | None
    policy: Policy
    scenarios: tuple[Scenario, ...]
    subgroups: tuple[Strings, ...]
    card_text: dict[str, str]
    looks: tuple[Look, ...]
    log: tuple[Event, ...]
    ledger: Ledger


# Without the data


class Habits(Record, frozen=True):
    asked: ReadOptions
    found: ReadOptions


class Replay(Record, frozen=True):
    recipe: Recipe
    specs: tuple[ColumnSpec, ...]
    outcomes: Strings
    lookup_specs: dict[str, tuple[ColumnSpec, ...]]
    row_id: str | None


class Scorer(Record, frozen=True):
    label: str
    target: Target
    specs: tuple[ColumnSpec, ...]
    predictor: Predictor | None
    existing: ExistingScore | None
    rule: Rule
    time: str | None
    is_final: bool
    checksum: str
    habits: Habits
    codes: dict[str, Strings]
    open_ended: Strings
    target_kind: str
    is_stale: bool
    is_changed: bool
    entity: ColumnSpec | None
    version: str
    replay: Replay | None


class Bands(Record, frozen=True):
    edges: tuple[float, ...]
    names: Strings


class Profile(Record, frozen=True):
    name: str
    bands: Bands | None
    levels: Strings
    counts: tuple[int, ...]
    design_effect: float


class Group(Record, frozen=True):
    name: str
    rows: int
    small: bool
    values: dict[str, float | None]
    intervals: dict[str, Interval]


class Crossing(Record, frozen=True):
    columns: Strings
    bands: dict[str, Bands]
    groups: tuple[Group, ...]


class Reference(Record, frozen=True):
    specs: tuple[ColumnSpec, ...]
    features: tuple[Profile, ...]
    score: Profile
    figures: Summary
    decided: tuple[float, ...]
    subgroups: tuple[Crossing, ...]
    pooled: Summary | None
    is_restated: bool


class Handover(Record, frozen=True, tag_field="kind", tag="without-data"):
    scorer: Scorer
    reference: Reference
    card: Fields
    changes: Strings
    checks: tuple[Check, ...]
    looks: tuple[Look, ...]


class Document(Record, frozen=True):
    format: str
    version: int
    written_by: str
    content: Project | Handover
