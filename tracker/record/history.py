"""Finished actions, each kept as what it changed and what it said. Undo and redo run no rule.

No step is ever dropped. One that is made after an undo forks off, so the steps form a tree, and the current line of
play is one path through it.
"""

from collections.abc import Iterator

from rules.errors import Refusal
from rules.text import printable
from tracker.record.documents import Codec
from tracker.record.pages import Pages
from tracker.record.steps import LogLine, Step

_STEP = Codec(Step)
_UNREADABLE = Step("", log=(LogLine("warning", "(this step of the history is damaged)"),))
_MOST_REMEMBERED = 10_000


class History:
    """A step's serial is its place among all that were made. A step is validated only when it is looked at."""

    def __init__(
        self, pages: Pages | None = None, forks: dict[int, int] | None = None, last: int = 0, position: int = 0
    ) -> None:
        self.pages = pages or Pages()
        self.forks = forks or {}  # the step before each that does not follow the one made before it; 0 is the start
        in_order = all(0 <= parent < serial <= len(self.pages) for serial, parent in self.forks.items())
        if not in_order or not 0 <= last <= len(self.pages):
            raise Refusal("its lines of play do not match its history.")
        self.line = self.line_to(last)
        if not 0 <= position <= len(self.line):
            raise Refusal("its undo position is outside its history.")
        self.position = position  # how many steps of the line are in effect; the rest can be redone
        self._read: dict[int, Step] = {}

    def __len__(self) -> int:
        return len(self.line)

    @property
    def last(self) -> int:
        return self.line[-1] if self.line else 0

    def line_to(self, serial: int) -> list[int]:
        """The steps from the start up to this one."""
        backwards = []
        while serial:
            backwards.append(serial)
            serial = self.forks.get(serial, serial - 1)
        return backwards[::-1]

    def other_ends(self) -> list[int]:
        """The last step of each line of play but the current one, the newest first."""
        ends = {len(self.pages), *(serial - 1 for serial in self.forks)}
        return sorted(ends - {0, self.last, *self.forks.values()}, reverse=True)

    def shared_with(self, line: list[int]) -> int:
        """How many of the steps in effect are on that line too."""
        return sum(ours == theirs for ours, theirs in zip(self.line[: self.position], line, strict=False))

    def step(self, serial: int) -> Step:
        if serial not in self._read:
            if len(self._read) > _MOST_REMEMBERED:
                self._read.clear()
            self._read[serial] = _load(self.pages.step(serial))
        return self._read[serial]

    def readable(self, serial: int) -> Step:
        try:
            return self.step(serial)
        except Refusal:
            return _UNREADABLE

    def record(self, step: Step) -> None:
        document = _STEP.dump(step)
        loaded = _load(document)  # first, so that what could not be read again is never accepted
        self.pages.append(document)
        del self.line[self.position :]
        serial = len(self.pages)
        if self.last != serial - 1:
            self.forks = {**self.forks, serial: self.last}
        self.line.append(serial)
        self.position += 1
        self._read[serial] = loaded

    def newest_first(self) -> Iterator[Step]:
        for index in reversed(range(self.position)):
            yield self.readable(self.line[index])

    def numbered_newest_first(self) -> Iterator[tuple[int | None, Step]]:
        """The steps in effect, with the numbers that the log shows."""
        return zip(range(self.position, 0, -1), self.newest_first(), strict=True)

    def log_newest_first(self) -> Iterator[LogLine]:
        for step in self.newest_first():
            yield from reversed(step.log)


def _load(document: object) -> Step:
    step = _STEP.load(document)
    said = step.line + "".join(line.text + line.players for line in step.log)
    if printable(said) != said:
        raise Refusal("It holds control characters.")
    return step
