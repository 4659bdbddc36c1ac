"""Telling cheaply whether a table is still the one that a study was trained from."""

from hashlib import sha256
from weakref import WeakKeyDictionary

from workbench.core.study.prepared_table import PreparedTable
from workbench.core.table import Table

_SAMPLE = 500
_known: WeakKeyDictionary[Table, str] = WeakKeyDictionary()  # the window asks at every step of a drag


def fingerprint(table: Table) -> str:
    """Covers the file, how each column is read and used, and a spread of its cells."""
    if isinstance(table, PreparedTable):
        return table.fingerprint
    if table not in _known:
        digest = sha256(f"{table.checksum} {len(table)}".encode())
        for column in table.columns:
            spec, levels = column.spec, column.levels
            digest.update(
                repr((spec.name, str(spec.type), str(spec.role), spec.confirmed, spec.missing_marks)).encode()
            )
            digest.update(repr((len(levels), tuple(levels[:_SAMPLE]))).encode())
            digest.update(column.values[:: 1 + len(table) // _SAMPLE].astype("<f8").tobytes())
        _known[table] = digest.hexdigest()
    return _known[table]
