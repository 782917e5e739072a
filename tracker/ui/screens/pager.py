"""Text that is too long for a notice."""

from tracker.ui.lines import Line, footer, header, paragraphs, plain, rule, sized
from tracker.ui.shell import Screen, Shell


class Pager(Screen):
    """A line that starts with `# ` is a heading. One with a tab in it is a term and what it means."""

    def __init__(self, shell: Shell, title: str, text: str) -> None:
        super().__init__(shell)
        self._title, self._text = title, text
        self._top, self._page = 0, 10

    def draw(self, width: int, height: int) -> list[Line]:
        rows = [row for line in self._text.split("\n") for row in _rows(line, width)]
        self._page = max(1, height - 2)
        self._top = max(0, min(self._top, len(rows) - self._page))
        place = plain(f"{min(len(rows), self._top + self._page)} of {len(rows)} ", "dim")
        keys = footer((("↑↓", "scroll"), ("Space", "page"), ("Esc", "back")), width)
        return [header(self._title, place, width), *sized(rows[self._top :], self._page), keys]

    def is_typing(self) -> bool:
        return False

    def key(self, key: str) -> None:
        page = self._page - 1
        steps = {"down": 1, "j": 1, "up": -1, "k": -1, "pagedown": page, " ": page, "pageup": -page}
        steps |= {"home": -(10**6), "end": 10**6}
        if key in steps:
            self._top = max(0, self._top + steps[key])
        elif key in ("escape", "q", "enter", "?", "f1", "ctrl+c"):
            self.shell.pop()


def _rows(line: str, width: int) -> list[Line]:
    if line.startswith("# "):
        return [rule(line[2:], width)]
    term, tab, meaning = line.partition("\t")
    if not tab:
        return paragraphs(line, width)
    column = 18
    rows = [((" " * column, ""), *row) for row in paragraphs(meaning, width - column)]
    if len(term) >= column:
        return [*paragraphs(term, width, "accent"), *rows]
    return [((f" {term}".ljust(column), "accent"), *rows[0][1:]), *rows[1:]]
