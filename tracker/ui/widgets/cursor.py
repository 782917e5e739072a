"""A cursor in a list that is longer than its window."""

_STEPS = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10}


class Cursor:
    def __init__(self) -> None:
        self.index = self.top = 0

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
        return range(self.top, min(count, self.top + height))

    def click(self, row: int, count: int) -> bool:
        """Moves to that row of the window. True if it was there already."""
        index, before = self.top + row, self.index
        if row >= 0 and index < count:
            self.index = index
        return index == before
