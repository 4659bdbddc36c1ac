"""How slow work says how far it is, and learns that it should stop."""

from collections.abc import Callable
from threading import Event


class Cancelled(Exception):
    """Raised inside work that is no longer wanted."""


class Progress:
    def __init__(self, listener: Callable[[float, str], None] | None = None) -> None:
        self._listener = listener
        self._cancelled = Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def report(self, done: float, doing: str) -> None:
        """Announce the share of the work that is done, from 0 to 1; stops the work if it was cancelled."""
        self.check()
        if self._listener:
            self._listener(done, doing)

    def __reduce__(self) -> tuple[type[Progress], tuple[()]]:
        # A unit of work sent to a cluster has no line back to its caller.
        return Progress, ()
