"""Undo and redo over immutable values."""

from collections import deque

_DEPTH = 100


class History[T]:
    def __init__(self) -> None:
        self._past: deque[tuple[str, T]] = deque(maxlen=_DEPTH)
        self._future: list[tuple[str, T]] = []
        self._gesture = ""

    @property
    def undo_label(self) -> str:
        return self._past[-1][0] if self._past else ""

    @property
    def redo_label(self) -> str:
        return self._future[-1][0] if self._future else ""

    def record(self, label: str, before: T, merge: bool = False) -> bool:
        """Whether this is a new step: with `merge`, changes of the same label are one until `end_gesture`."""
        if is_new := not (merge and label == self._gesture):
            self._past.append((label, before))
        self._gesture = label if merge else ""
        self._future.clear()
        return is_new

    def end_gesture(self) -> None:
        self._gesture = ""

    def undo(self, present: T) -> T:
        label, earlier = self._past.pop()
        self._future.append((label, present))
        self.end_gesture()
        return earlier

    def redo(self, present: T) -> T:
        label, later = self._future.pop()
        self._past.append((label, present))
        return later
