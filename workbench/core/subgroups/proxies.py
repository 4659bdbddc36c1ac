"""Features that tell much of which group a case is in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Ints
from workbench.core.presentation import formats
from workbench.core.subgroups.grouping import LEAST_NAMED, Grouping, levels_of
from workbench.core.table import Column

_NOTABLE = 0.3  # of Cramér's V
_BANDS = 10
_MOST_LEVELS = 200
_MOST_NAMED = 6


@dataclass(frozen=True)
class Proxy:
    name: str
    strength: float  # Cramér's V: 0 for no association, 1 where one gives the other away


def find_proxies(grouping: Grouping, features: Sequence[Column]) -> list[Proxy]:
    """The strongest first."""
    shown = (grouping.codes >= 0) & (np.bincount(grouping.codes + 1)[grouping.codes + 1] >= LEAST_NAMED)
    proxies = [
        Proxy(feature.name, _cramers_v(grouping.codes[shown], levels_of(feature, _BANDS)[0][shown]))
        for feature in features
        if feature.name not in grouping.columns
    ]
    return sorted((proxy for proxy in proxies if proxy.strength >= _NOTABLE), key=lambda proxy: -proxy.strength)


def proxy_sentence(grouping: Grouping, proxies: Sequence[Proxy]) -> str:
    if not proxies:
        return f"No other feature is by itself a close stand-in for {grouping.title}; several together still may be."
    named = ", ".join(f"{proxy.name} ({formats.figure(proxy.strength, 2)})" for proxy in proxies[:_MOST_NAMED])
    more = f" and {len(proxies) - _MOST_NAMED} more" if len(proxies) > _MOST_NAMED else ""
    return (
        f"Stand-ins (proxies) for {grouping.title}, by Cramér’s V from 0 to 1: {named}{more}. "
        "Through them a model can treat the groups differently even if it never sees the column."
    )


def _cramers_v(groups: Ints, levels: Ints) -> float:
    """With Bergsma's correction, without which a column of many levels would seem to be a proxy for anything."""
    if len(groups) < 2:
        return 0.0
    by_size = np.argsort(np.argsort(-np.bincount(levels), kind="stable"))
    width = _MOST_LEVELS + 1
    cells = groups * width + np.minimum(by_size, _MOST_LEVELS)[levels]
    table = np.bincount(cells, minlength=(groups.max() + 1) * width).reshape(-1, width)
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    phi_squared = float((table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))).sum() - 1)
    freedom, rows = np.array(table.shape) - 1, len(groups) - 1
    most = (freedom - freedom**2 / rows).min()
    return min(float(max(phi_squared - freedom.prod() / rows, 0) / most) ** 0.5, 1.0) if most > 0 else 0.0
