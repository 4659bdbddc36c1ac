"""For whom a decision works worse: its figures group by group."""

lazy from workbench.core.subgroups.audit import MEASURES, Audit, Group, GroupReport
lazy from workbench.core.subgroups.bands import Bands
lazy from workbench.core.subgroups.gaps import can_compare, widest_gaps
lazy from workbench.core.subgroups.grouping import MOST_GROUPS, Grouping, group_rows, levels_of
lazy from workbench.core.subgroups.proxies import find_proxies, proxy_sentence
lazy from workbench.core.subgroups.rarity import LEAST_NAMED, Holdings, holders, rare_levels, round_between
lazy from workbench.core.subgroups.tables import (
    FAIRNESS_NOTE,
    SMALL_NOTE,
    gap_grid,
    gap_sentences,
    group_chart,
    group_grid,
    group_label,
    subgroup_json,
)

__all__ = [
    "FAIRNESS_NOTE",
    "LEAST_NAMED",
    "MEASURES",
    "MOST_GROUPS",
    "SMALL_NOTE",
    "Audit",
    "Bands",
    "Group",
    "GroupReport",
    "Grouping",
    "Holdings",
    "can_compare",
    "find_proxies",
    "gap_grid",
    "gap_sentences",
    "group_chart",
    "group_grid",
    "group_label",
    "group_rows",
    "holders",
    "levels_of",
    "proxy_sentence",
    "rare_levels",
    "round_between",
    "subgroup_json",
    "widest_gaps",
]
