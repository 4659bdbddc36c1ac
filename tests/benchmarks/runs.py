"""Processor time and file size of runs, retraining and recalibration. Give the path of bank-full.csv."""

import sys
import time
from dataclasses import replace
from itertools import combinations, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import workbench
from tests.support import synthetic
from workbench.core.project import restored_run, runs_grid
from workbench.core.table import Role


def timed(work, repeats=1):
    seconds = []
    for _ in range(repeats):
        start, result = time.process_time(), work()
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def fifty_runs(bank, folder):
    """With one small model, which is the hardest case for the ratio of opening times."""
    first = project = workbench.run(bank, "y", models="lda").project
    names, moved = [column.name for column in first.source.having(Role.FEATURE)], 0
    for left_out in islice((*combinations(names, 1), *combinations(names, 2)), 49):
        project = replace(project, source=first.with_role(left_out, Role.IGNORED).source).trained()
        moved += list(project.study.development.test_rows) != list(first.study.development.test_rows)
    print("| Runs | MB | Opening |\n|---|---|---|")
    for count, each in ((1, first), (50, project)):
        workbench.Analysis(each).save(path := folder / f"{count}.cwb")
        seconds = timed(lambda path=path: workbench.load(path), 5)[1]
        print(f"| {count} | {path.stat().st_size / 1e6:.1f} | {seconds:.3f} |")
    print(f"\nListing fifty: {timed(lambda: runs_grid(project.current_ledger))[1]:.2f}.", end=" ")
    print(f"Runs with another test set: {moved}.\n")


def upkeep(rows):
    frame, later = synthetic(rows), synthetic(rows, seed=1)
    first, training = timed(lambda: workbench.run(frame, "outcome", models="lda"))
    both = first.project.with_role(["sex"], Role.IGNORED).trained()
    works = (
        lambda: both.current_ledger,
        lambda: workbench.Analysis(both).compare(2, 1),
        lambda: restored_run(both, 1),
        lambda: first.retrain(later),
        lambda: first.recalibrate(later),
    )
    print(f"| {rows:,} | {training:.2f} | {' | '.join(f'{timed(work)[1]:.3f}' for work in works)} |")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        fifty_runs(Path(sys.argv[1]), Path(name))
    print("| Rows | First training | Keep a run | Compare | Restore | Retrain | Recalibrate |\n" + "|---" * 7 + "|")
    for size in (2_000, 1_000_000):
        upkeep(size)
