"""Running pipelines of units side by side, on this computer's threads or on a Dask cluster."""

import heapq
import os
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from time import thread_time
from typing import Any

from threadpoolctl import threadpool_limits

from workbench.core.base import Cancelled, InputError, Progress, library

# Yields batches of units, is sent each batch's values with the seconds they took, and returns its result.
type Pipeline = Generator[list[partial[Any]], tuple[list[Any], float], Any]

_MAX_THREADS = 8  # beyond these, Python's own share of the work is the limit
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Workers:
    executor: Executor
    slots: int
    share: Callable[[Any], Any] = lambda value: value  # stands for a large argument that many units take


@contextmanager
def workers_at(scheduler: str) -> Iterator[Workers]:
    with _cluster(scheduler) if scheduler else _threads() as workers:
        yield workers


@contextmanager
def _threads() -> Iterator[Workers]:
    count = min(os.process_cpu_count() or 1, _MAX_THREADS)
    library("scipy.linalg")  # its BLAS must be loaded to be limited
    with threadpool_limits(1), ThreadPoolExecutor(count, "training") as executor:
        yield Workers(executor, count)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A cluster needs the optional extra: pip install ".[cluster]".') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at “{address}”. Check the address. ({error})") from None
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            raise InputError(f"The Dask scheduler at “{address}” has no workers. Start some, then train again.")
        # Shared as a task and not scattered, so that the scheduler can restore what a lost worker held.
        yield Workers(
            client.get_executor(pure=False), 2 * threads, lambda value: client.submit(_itself, value, pure=False)
        )


def _itself(value: Any) -> Any:
    return value


def _timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = thread_time()
    return function(*arguments), thread_time() - start


@dataclass
class _Batch:
    values: list[Any]
    waiting: int
    seconds: float = 0.0


@dataclass
class Scheduler:
    """Earlier pipelines go first, so results arrive one by one and not all at the end."""

    pipelines: list[Pipeline]
    workers: Workers
    progress: Progress
    on_unit: Callable[[int], None]
    _queue: list[tuple[int, int, partial[Any]]] = field(default_factory=list)
    _batches: dict[int, _Batch] = field(default_factory=dict)

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        """Each pipeline's place with its result, or with the exception that ended it."""
        running: dict[Future[Any], tuple[int, int]] = {}
        for place, pipeline in enumerate(self.pipelines):
            yield from self._advance(place, partial(next, pipeline))
        while self._batches:
            self.progress.check()
            while self._queue and len(running) < self.workers.slots:
                place, slot, unit = heapq.heappop(self._queue)
                if place in self._batches:
                    running[self.workers.executor.submit(_timed, unit.func, *unit.args)] = place, slot
            for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                place, slot = running.pop(future)
                if place in self._batches:
                    yield from self._collect(place, slot, future)

    def _collect(self, place: int, slot: int, future: Future[Any]) -> Iterator[tuple[int, Any]]:
        batch, pipeline = self._batches[place], self.pipelines[place]
        if error := future.exception():
            yield from self._advance(place, partial(pipeline.throw, error))
            return
        batch.values[slot], seconds = future.result()
        batch.seconds += seconds
        batch.waiting -= 1
        self.on_unit(place)
        if not batch.waiting:
            yield from self._advance(place, partial(pipeline.send, (batch.values, batch.seconds)))

    def _advance(self, place: int, step: Callable[[], list[partial[Any]]]) -> Iterator[tuple[int, Any]]:
        self._batches.pop(place, None)
        try:
            units = step()
        except StopIteration as finished:
            yield place, finished.value
        except Cancelled:
            raise
        except Exception as error:  # one model's failure spares the others
            yield place, error
        else:
            self._batches[place] = _Batch([None] * len(units), len(units))
            for slot, unit in enumerate(units):
                heapq.heappush(self._queue, (place, slot, unit))
