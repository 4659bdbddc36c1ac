"""LightGBM, through its C interface.

Its Python package imports pandas and scikit-learn, which takes longer than training on a small table does, and
cannot be cancelled.
"""

import ctypes
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import byref, c_int, c_int64, c_void_p
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.base import Bools, Floats, InputError, Ints
from workbench.core.models.numerics.binning import CODES
from workbench.core.models.numerics.ensemble import Ensemble

_FLOAT32, _RAW_SCORE = 0, 1
_BY_LEVEL, _GAPS_GO_LEFT, _HAD_GAPS = 1, 2, 8  # the bits of a split's type
_FIELDS = (
    *("num_leaves", "split_feature", "threshold", "decision_type", "left_child", "right_child"),
    *("leaf_value", "leaf_count", "cat_boundaries", "cat_threshold"),
)
_OPENMP = {
    "linux": "install the package libgomp1 (libgomp on Fedora)",
    "darwin": "run “brew install libomp”",
    "win32": "install the Microsoft Visual C++ Redistributable",
}


@cache
def load() -> ctypes.CDLL:
    package = find_spec("lightgbm")
    paths = sorted(Path(package.origin).parent.glob("*/lib_lightgbm.*")) if package and package.origin else []
    if not paths:
        raise InputError("LightGBM is not installed. Install it with “pip install lightgbm”, then train again.")
    try:
        for carried in paths[0].parent.glob("*omp*"):  # the app brings its own OpenMP
            ctypes.CDLL(carried)
        library = ctypes.CDLL(paths[0])
    except OSError as error:
        advice = _OPENMP.get(sys.platform, "install it")
        raise InputError(f"LightGBM needs OpenMP: {advice}, then train again. ({error})") from None
    library.LGBM_GetLastError.restype = ctypes.c_char_p
    return library


def _call(name: str, *arguments: Any) -> None:
    given = (each.ctypes.data_as(c_void_p) if isinstance(each, np.ndarray) else each for each in arguments)
    if getattr(load(), f"LGBM_{name}")(*given):
        raise RuntimeError(load().LGBM_GetLastError().decode())


class Booster:
    def __init__(self, handle: c_void_p, outputs: int) -> None:
        self._handle, self._outputs = handle, outputs

    def grow(self) -> None:
        """One more round: a tree for each output, unless no split was found."""
        _call("BoosterUpdateOneIter", self._handle, byref(c_int()))

    @property
    def rounds(self) -> int:
        _call("BoosterGetCurrentIteration", self._handle, byref(rounds := c_int()))
        return rounds.value

    def scores(self, matrix: Floats, start: int) -> Floats:
        """Rows x outputs: what the rounds from `start` on add."""
        scores = np.zeros((len(matrix), self._outputs))
        if start < self.rounds:
            shape = np.ascontiguousarray(matrix, np.float32), _FLOAT32, *matrix.shape, 1
            asked = _RAW_SCORE, start, -1, b"num_threads=1"
            _call("BoosterPredictForMat", self._handle, *shape, *asked, byref(c_int64()), scores)
        return scores

    def trees(self, gaps: list[int], medians: list[int]) -> Ensemble:
        """For a matrix of codes that starts with the numbers, each with the code of its gap and of its median."""
        fields = self._fields()
        leaves = fields["num_leaves"].astype(int)
        splits = leaves - 1
        roots = np.cumsum(leaves + splits) - leaves - splits
        tree = np.repeat(np.arange(len(leaves)), splits)  # of each split; a tree's splits come before its leaves
        is_split = np.arange((leaves + splits).sum()) < np.repeat(roots + splits, leaves + splits)
        children, values, sizes = np.full((len(is_split), 2), -1), np.zeros((len(is_split), 1)), np.ones(len(is_split))
        own = np.column_stack([fields["left_child"], fields["right_child"]]).astype(int)
        children[is_split] = roots[tree, None] + np.where(own < 0, splits[tree, None] + ~own, own)
        values[~is_split, 0], sizes[~is_split] = fields["leaf_value"], fields["leaf_count"]
        asked = fields["split_feature"].astype(int)
        goes_right = _sides(fields, asked, np.array(gaps, int), np.array(medians, int))
        return Ensemble.compact(asked, goes_right, roots, children, values, sizes, self._outputs)

    def _fields(self) -> dict[str, Floats]:
        """The fields of LightGBM's model file, each with all the trees' entries in a row."""
        length, text = c_int64(), ctypes.create_string_buffer(self.rounds * self._outputs * 8000 + 100_000)
        while True:
            _call("BoosterSaveModelToString", self._handle, 0, -1, 0, c_int64(len(text)), byref(length), text)
            if length.value <= len(text):
                break
            text = ctypes.create_string_buffer(length.value)
        model = text.value
        return {
            name: np.array(b" ".join(re.findall(rb"\n%b=(.*)" % name.encode(), model)).split(), float)
            for name in _FIELDS
        }


def _sides(fields: dict[str, Floats], asked: Ints, gaps: Ints, medians: Ints) -> Bools:
    """Splits x codes: whether the code goes right."""
    kinds, thresholds = fields["decision_type"].astype(int), fields["threshold"]
    goes_right = np.arange(CODES) > thresholds[:, None]
    at = np.flatnonzero(asked < len(gaps))
    # Where training had no gap, one counts as the median, as in every model.
    goes_right[at, gaps[asked[at]]] = np.where(
        kinds[at] & _HAD_GAPS, kinds[at] & _GAPS_GO_LEFT == 0, goes_right[at, medians[asked[at]]]
    )
    at = np.flatnonzero(kinds & _BY_LEVEL)
    # Each tree lists the bounds of its sets of levels from 0, so the lengths are the rises.
    lengths = np.diff(fields["cat_boundaries"].astype(int))
    words = np.zeros((len(at), CODES // 32), "<u4")
    words[np.arange(CODES // 32) < lengths[lengths > 0, None]] = fields["cat_threshold"]
    goes_right[at] = np.unpackbits(words.view(np.uint8), axis=1, bitorder="little") == 0
    return goes_right


@contextmanager
def booster(matrix: Floats, truth: Ints, classes: int, parameters: Mapping[str, object]) -> Iterator[Booster]:
    """On one thread: the folds already run side by side, and so the result is the same on any number of cores."""
    objective = {"objective": "binary"} if classes == 2 else {"objective": "multiclass", "num_class": classes}
    fixed = {"num_threads": 1, "deterministic": True, "force_row_wise": True, "verbosity": -1, "metric": "none"}
    text = " ".join(f"{key}={value}" for key, value in {**objective, **fixed, **parameters}.items()).encode()
    data, handle, matrix = c_void_p(), c_void_p(), np.ascontiguousarray(matrix, np.float32)
    _call("DatasetCreateFromMat", matrix, _FLOAT32, *matrix.shape, 1, text, None, byref(data))
    try:
        _call("DatasetSetField", data, b"label", truth.astype(np.float32), len(truth), _FLOAT32)
        _call("BoosterCreate", data, text, byref(handle))
        yield Booster(handle, 1 if classes == 2 else classes)
    finally:
        _call("BoosterFree", handle)
        _call("DatasetFree", data)
