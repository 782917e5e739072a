"""The app's one widget. It repaints only the rows that have changed."""

from collections.abc import Sequence

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tracker.ui.lines import Line, fit, sized
from tracker.ui.stylesheet import Stylesheet


class Canvas(Widget):
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[Line | None] = []
        self._strips: list[Strip] = []
        self._drawn_with: tuple[Stylesheet, int, int] | None = None

    def show(self, lines: Sequence[Line], stylesheet: Stylesheet, width: int, height: int) -> None:
        if self._drawn_with != (stylesheet, width, height):
            self._drawn_with = stylesheet, width, height
            self._lines, self._strips = [None] * height, [Strip.blank(width)] * height
        runs: list[Region] = []
        for y, line in enumerate(sized(lines, height)):
            if line != self._lines[y]:
                self._lines[y] = line
                self._strips[y] = Strip([Segment(text, stylesheet[style]) for text, style in fit(line, width)], width)
                top = runs.pop().y if runs and runs[-1].bottom == y else y
                runs.append(Region(0, top, width, y + 1 - top))
        if runs:
            self.refresh(*runs)

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """The strips are final, so Textual's pass for borders, padding and filters is skipped."""
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]
