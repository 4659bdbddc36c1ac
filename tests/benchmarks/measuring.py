"""Clocks and tables that the benchmarks share."""

import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import psutil

SHARED = Path(__file__).resolve().parents[3] / "shared"
WORKBENCH = (sys.executable, "-m", "workbench")


def timed(work, *arguments):
    start = perf_counter()
    result = work(*arguments)
    return perf_counter() - start, result


def process(*words, tries=1):
    """The least seconds of a whole process, and its peak memory in MB."""

    def run():
        child, peak = psutil.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
        while child.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, child.memory_info().rss / 1e6)
            time.sleep(0.005)
        if child.returncode not in (0, 3):  # 3 is monitoring's alarm
            raise RuntimeError(f"{words} ended with {child.returncode}")
        return peak

    return min(timed(run) for _ in range(tries))


def apart(work, *arguments):
    """In a fresh process, set up as the `workbench` command sets up its own."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    try:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(work, *arguments).result()
    finally:
        del os.environ["OPENBLAS_NUM_THREADS"]


def show(corner, columns):
    """A Markdown table, from each column's figures by row name."""
    names = dict.fromkeys(name for figures in columns.values() for name in figures)
    rows = [(name, *(_written(figures.get(name)) for figures in columns.values())) for name in names]
    for row in ((corner, *columns), ("---", *["--:"] * len(columns)), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def _written(figure):
    if figure is None or isinstance(figure, str):
        return figure or ""
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.1f}" if figure >= 10 else f"{figure:.2f}"
