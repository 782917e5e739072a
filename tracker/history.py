"""Finished actions, each kept as what it changed and what it said. Undo and redo run no rule."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import orjson

from rules.errors import Refusal
from rules.text import printable
from tracker.documents import Codec, Document
from tracker.narration import LogLine

# The path to a value, what it was and what it became. None stands for "not there".
Change = tuple[tuple[str, ...], Any, Any]


@dataclass(frozen=True, slots=True)
class Action:
    line: str
    changes: tuple[Change, ...] = ()
    log: tuple[LogLine, ...] = ()


_ACTION = Codec(Action)
_UNREADABLE = Action("", log=(LogLine("warning", "(this step of the history is damaged)"),))


def differences(path: tuple[str, ...], before: Any, after: Any) -> Iterator[Change]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            if before.get(key) != after.get(key):
                yield from differences((*path, key), before.get(key), after.get(key))
    elif before != after:
        yield path, before, after


def with_value(document: Document, path: tuple[str, ...], value: Any) -> Document:
    """A copy with the value at the path; the original is left as it is."""
    key, copy = path[0], dict(document)
    if len(path) > 1:
        copy[key] = with_value(document[key], path[1:], value)
    elif value is None:
        copy.pop(key, None)
    else:
        copy[key] = value
    return copy


class History:
    """Each action is serialized once, and validated only when it is looked at."""

    def __init__(self, documents: Iterable[Document] = (), position: int = 0) -> None:
        self.serialized = bytearray()  # the members of a JSON object, by number: "1":{…},"2":{…}
        self._ends = [0]  # where each ends in it
        self.position = position  # how many of the actions are in effect; the rest can be redone
        self._read: dict[int, Action] = {}
        for each in documents:
            self._append(orjson.dumps(each))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def _append(self, action: bytes) -> None:
        self.serialized += b'%s"%d":%s' % (b"," * bool(self.serialized), len(self._ends), action)
        self._ends.append(len(self.serialized))

    def action(self, number: int) -> Action:
        """Counted from 1."""
        if number not in self._read:
            if len(self._read) > 10_000:
                self._read.clear()
            member = self.serialized[self._ends[number - 1] : self._ends[number]]
            action = _ACTION.load(orjson.loads(member.partition(b":")[2]))
            said = action.line + "".join(line.text + line.players for line in action.log)
            if printable(said) != said:
                raise Refusal("It holds control characters.")
            self._read[number] = action
        return self._read[number]

    def record(self, action: Action) -> None:
        serialized = orjson.dumps(_ACTION.dump(action))  # first, so that what cannot be saved is never accepted
        del self.serialized[self._ends[self.position] :]
        del self._ends[self.position + 1 :]
        self._append(serialized)
        self.position += 1
        self._read[self.position] = action

    def newest_first(self) -> Iterator[Action]:
        for number in range(self.position, 0, -1):
            try:
                yield self.action(number)
            except Refusal:
                yield _UNREADABLE

    def log_newest_first(self) -> Iterator[LogLine]:
        for action in self.newest_first():
            yield from reversed(action.log)
