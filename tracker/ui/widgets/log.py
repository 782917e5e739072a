"""The log. Only the rows on screen are ever read or wrapped."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from tracker.record.steps import LogLine
from tracker.ui.lines import Line, plain, wrap

_STYLES = {
    "round": "title",
    "turn": "bold",
    "attack": "dim",
    "miss": "dim",
    "damage": "bad",
    "down": "bad bold",
    "heal": "good",
    "block": "good",
    "condition": "warn",
    "warning": "warn",
}


class Log:
    def __init__(self) -> None:
        self.back = 0  # rows scrolled back from the newest
        self._page = 5

    def scroll(self, pages: int = 0, rows: int = 0) -> None:
        self.back = max(0, self.back + pages * self._page + rows)

    def draw(self, newest_first: Iterable[LogLine], width: int, height: int) -> list[Line]:
        height = max(0, height)
        self._page = max(1, height - 1)
        rows = list(islice(_rows(newest_first, width), self.back + height))
        self.back = max(0, min(self.back, len(rows) - height))
        return rows[self.back :][::-1]


def _rows(newest_first: Iterable[LogLine], width: int) -> Iterator[Line]:
    for line in newest_first:
        yield from _wrapped(line.kind, line.text, width)


@lru_cache(maxsize=1024)
def _wrapped(kind: str, text: str, width: int) -> tuple[Line, ...]:
    margin = " " if kind in ("round", "turn") else "   "
    return tuple(plain(margin + row, _STYLES.get(kind, "")) for row in wrap(text, width - len(margin) - 1, 2))[::-1]
