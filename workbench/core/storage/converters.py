"""A project, with or without its data, to its record and back."""

from dataclasses import replace
from typing import get_type_hints

import msgspec
import numpy as np

from workbench.core.card import ModelCard
from workbench.core.decision import Policy, Scenario
from workbench.core.monitoring import Reference
from workbench.core.project import Check, Event, Look, Project
from workbench.core.scoring import Scorer
from workbench.core.storage import schema
from workbench.core.storage.archive import Arrays
from workbench.core.storage.fits import family_of, restore_predictor, store_predictor
from workbench.core.storage.handover import Handover
from workbench.core.storage.ledger import restore_ledger, store_ledger
from workbench.core.storage.recipes import (
    restore_lookups,
    restore_recipe,
    restore_replay,
    store_lookups,
    store_recipe,
    store_replay,
)
from workbench.core.storage.runs import check_scores, restore_run, store_run
from workbench.core.storage.schema import builtins_of, copied
from workbench.core.storage.tables import restore_table, store_table
from workbench.core.study import Plan
from workbench.core.table import Column, ColumnSpec, Table


def store_project(project: Project, arrays: Arrays) -> schema.Project:
    return schema.Project(
        source=store_table(project.source, arrays),
        recipe=store_recipe(project.recipe),
        lookups=store_lookups(project.lookups, arrays),
        plan=copied(project.plan, schema.Plan),
        runs=tuple(store_run(run, project.preparation, arrays) for run in project.runs),
        chosen=project.chosen,
        policy=copied(project.policy, schema.Policy),
        scenarios=copied(project.scenarios, tuple[schema.Scenario, ...]),
        subgroups=project.subgroups,
        card_text=project.card_text,
        looks=copied(project.looks, tuple[schema.Look, ...]),
        log=copied(project.log, tuple[schema.Event, ...]),
        ledger=store_ledger(project.ledger, arrays, store_project),
    )


def restore_project(record: schema.Project, arrays: Arrays) -> Project:
    # Before the plan is read, since a plan refuses a model that it does not know as a mistake of the user's.
    for name in record.plan.models:
        family_of(name)
    untrained = Project(
        source=restore_table(record.source, arrays),
        recipe=restore_recipe(record.recipe),
        lookups=restore_lookups(record.lookups, arrays),
        plan=copied(record.plan, Plan),
        chosen=record.chosen,
        policy=copied(record.policy, Policy),
        scenarios=copied(record.scenarios, tuple[Scenario, ...]),
        subgroups=record.subgroups,
        card_text=record.card_text,
        looks=copied(record.looks, tuple[Look, ...]),
        log=copied(record.log, tuple[Event, ...]),
        ledger=restore_ledger(record.ledger, arrays, restore_project),
    )
    return replace(untrained, runs=tuple(restore_run(run, untrained.preparation, arrays) for run in record.runs))


def store_handover(handover: Handover, arrays: Arrays) -> schema.Handover:
    predictor = handover.scorer.predictor
    scorer = copied(replace(handover.scorer, predictor=None, replay=None), schema.Scorer)
    if handover.scorer.replay:
        scorer = msgspec.structs.replace(scorer, replay=store_replay(handover.scorer.replay))
    return schema.Handover(
        scorer=msgspec.structs.replace(scorer, predictor=store_predictor(predictor, arrays) if predictor else None),
        reference=copied(handover.reference, schema.Reference),
        card=builtins_of(handover.card),
        changes=handover.changes,
        checks=copied(handover.checks, tuple[schema.Check, ...]),
        looks=copied(handover.looks, tuple[schema.Look, ...]),
    )


def restore_handover(record: schema.Handover, arrays: Arrays) -> Handover:
    saved, kinds = record.scorer, get_type_hints(Scorer)
    scorer = Scorer(
        **{name: copied(getattr(saved, name), kinds[name]) for name in kinds.keys() - {"predictor", "replay"}},
        predictor=restore_predictor(saved.predictor, arrays) if saved.predictor else None,
        replay=restore_replay(saved.replay) if saved.replay else None,
    )
    check_scores(scorer.probabilities(Table(tuple(map(_blank, scorer.specs)))), len(scorer.target.classes))
    return Handover(
        scorer=scorer,
        reference=copied(record.reference, Reference),
        card=_restore_card(record.card),
        changes=record.changes,
        checks=copied(record.checks, tuple[Check, ...]),
        looks=copied(record.looks, tuple[Look, ...]),
    )


def _restore_card(fields: schema.Fields) -> ModelCard:
    """The card has a published format of its own. Here it must have all of that format's fields, and no others."""
    card = msgspec.convert(fields, ModelCard)
    if msgspec.json.encode(builtins_of(card), order="sorted") != msgspec.json.encode(fields, order="sorted"):
        raise ValueError("the card has an unknown or missing field")
    return card


def _blank(spec: ColumnSpec) -> Column:
    return Column(spec, np.array([-1 if spec.type.has_levels else np.nan]), spec.levels)
