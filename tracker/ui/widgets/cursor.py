"""A cursor in a list that is longer than its window."""

from tracker.ui.lines import Line, on

_STEPS = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10}


class Cursor:
    def __init__(self) -> None:
        self.index = self.top = 0
        self._window = range(0)

    def key(self, key: str, count: int) -> bool:
        """False if the key does not move it. Single steps go round the ends."""
        if key not in _STEPS:
            return False
        moved = self.index + _STEPS[key]
        self.index = moved % max(1, count) if key in ("up", "down") else max(0, min(count - 1, moved))
        return True

    def window(self, count: int, height: int) -> range:
        """The indexes to draw."""
        self.index = max(0, min(self.index, count - 1))
        self.top = max(0, min(self.top, self.index, count - height), self.index - max(1, height) + 1)
        self._window = range(self.top, min(count, self.top + height))
        return self._window

    def click(self, row: int) -> bool:
        """Moves to that row of the window, if there is one."""
        if 0 <= row < len(self._window):
            self.index = self._window[row]
        return 0 <= row < len(self._window)

    def row(self, index: int, line: Line, width: int) -> Line:
        """The line as a row of the list."""
        return on(((">", "dim"), *line), "cursor", width) if index == self.index else ((" ", ""), *line)
