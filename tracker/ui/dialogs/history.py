"""The steps of a fight, to amend one or go back to it, and the play that was undone. A key only hands over a line."""

from collections.abc import Callable
from typing import ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.events import Click, Key
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from rules.engine.rulings import Late
from rules.errors import Refusal
from rules.text import counted
from tracker.fight.amending import line_to_offer
from tracker.fight.controller import Controller
from tracker.fight.late_rulings import victims_of
from tracker.fight.replay import step_to_amend
from tracker.ui import lines
from tracker.ui.dialogs.base import Dialog, Hints
from tracker.ui.dialogs.pager import Pager
from tracker.ui.lines import Line
from tracker.ui.shell import Shell
from tracker.views.history_rows import HistoryRows

_LONGEST_SHOWN = 300  # characters of a row; no screen is wider
_LOG_STYLES = {"round": "title", "turn": "bold", "damage": "bad", "down": "bad bold", "heal": "good"}
_HINTS: dict[str, Hints] = {
    "step": (
        ("Enter", "amend"),
        ("d", "drop"),
        ("/", "halve"),
        ("M", "miss"),
        ("a", "ask"),
        ("b", "back"),
        ("0-9", "find"),
    ),
    "undone": (("Enter", "redo up to here"),),
    "line": (("Enter", "bring this play back"),),
}


def _strip(shell: Shell, line: Line, width: int) -> Strip:
    return Strip([Segment(text, shell.stylesheet[style]) for text, style in lines.fit(line, width)], width)


class _Steps(ScrollView, can_focus=False):
    """Draws only the rows in sight. Textual's own lists build every row first."""

    def __init__(self, shell: Shell, rows: HistoryRows, moved: Callable[[], None]) -> None:
        super().__init__(id="steps")
        self._shell, self._rows, self._moved = shell, rows, moved
        self.cursor = max(0, rows.steps - 1)
        self.virtual_size = Size(1, len(rows))
        self.border_title = "Steps"

    def on_resize(self) -> None:
        """With some of what follows the cursor in sight."""
        self._reveal(min(len(self._rows) - 1, self.cursor + self.size.height // 2))
        self._reveal(self.cursor)

    def on_click(self, event: Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.move_to(self.scroll_offset.y + offset.y)

    def move_to(self, index: int) -> None:
        left, self.cursor = self.cursor, max(0, min(index, len(self._rows) - 1))
        self.refresh_line(left)
        self.refresh_line(self.cursor)
        self._reveal(self.cursor)
        self._moved()

    def _reveal(self, index: int) -> None:
        """By half a page at a time, so that most keys repaint two rows only."""
        top, height = self.scroll_offset.y, self.size.height
        if height and not top <= index < top + height:
            self.scroll_to(y=index - height // 2, animate=False, immediate=True)

    def render_line(self, y: int) -> Strip:
        index, width = self.scroll_offset.y + y, self.scrollable_content_region.width
        if index >= len(self._rows):
            empty = lines.plain(" Nothing has happened yet.", "dim") if not index else lines.BLANK
            return _strip(self._shell, empty, width)
        row, is_cursor = self._rows[index], index == self.cursor
        label = {"step": str(row.number), "undone": "undone", "line": "other"}[row.kind]
        label_width = len(str(self._rows.steps)) if len(self._rows) == self._rows.steps else len("undone")
        line: Line = (
            ("❯" if is_cursor else " ", "accent"),
            (f"{label:>{label_width}}  ", "dim" if row.kind == "step" else "warn"),
            (f"{row.text[:_LONGEST_SHOWN]:<16}  ", "bold" if row.kind == "step" else ""),
            (row.outcome[:_LONGEST_SHOWN], "dim"),
        )
        return _strip(self._shell, lines.on(line, "cursor", width) if is_cursor else line, width)


class _Details(Widget):
    """The log of the row under the cursor."""

    def __init__(self, shell: Shell, rows: HistoryRows, steps: _Steps) -> None:
        super().__init__(id="details")
        self._shell, self._rows, self._steps = shell, rows, steps
        self._wrapped: tuple[object, list[Line]] = None, []
        self.border_title = "What happened"

    def render_line(self, y: int) -> Strip:
        if self._wrapped[0] != (wanted := (self._steps.cursor, self.size)):
            self._wrapped = wanted, self._lines(*self.size)
        return _strip(self._shell, self._wrapped[1][y], self.size.width)

    def _lines(self, width: int, height: int) -> list[Line]:
        log = self._rows.log(self._steps.cursor) if len(self._rows) else ()
        shown = [
            row
            for line in log[: height + 1]
            for row in lines.paragraphs(line.text[: width * height], width, _LOG_STYLES.get(line.kind, ""))
        ]
        if len(shown) > height:
            shown[height - 1 :] = [lines.plain(" … Space shows all of it", "dim")]
        return lines.sized(shown, height)


class HistoryDialog(Dialog):
    CSS_PATH = "history.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012 - as Textual declares it
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "back"),
        Binding("up,k", "move(-1)"),
        Binding("down,j", "move(1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("home", "jump(False)"),
        Binding("end", "jump(True)"),
        Binding("enter", "choose"),
        Binding("d", "drop"),
        Binding("slash,h", "late('half')"),
        Binding("M,m", "late('miss')"),
        Binding("a", "ask"),
        Binding("b", "go_back"),
        Binding("space", "read"),
    ]

    def __init__(
        self, shell: Shell, controller: Controller, submit: Callable[[str], None], open_line: Callable[[str], None]
    ) -> None:
        super().__init__(shell)
        self._controller, self._submit, self._open_line = controller, submit, open_line
        self._rows = HistoryRows(controller.ledger.history.copy())  # it may be painted again after a key has acted
        self._steps = _Steps(shell, self._rows, self._cursor_moved)
        self._details = _Details(shell, self._rows, self._steps)
        self._digits = ""  # of the step being looked for

    def heading(self) -> tuple[str, str]:
        rows = self._rows
        counts = [counted(rows.steps, "step")]
        if rows.undone:
            counts.append(f"{rows.undone} undone")
        if rows.other_lines:
            counts.append(f"{counted(rows.other_lines, 'other line')} of play")
        return f"History of {self._controller.saved.name}", " · ".join(counts)

    def body(self) -> ComposeResult:
        yield Container(self._steps, self._details, id="panes")

    def hints(self) -> Hints:
        own = _HINTS[self._rows[self._steps.cursor].kind] if len(self._rows) else ()
        return *own, ("Esc", "close")

    def is_typing(self) -> bool:
        return False

    def _cursor_moved(self) -> None:
        self._details.refresh(Region(0, 0, *self._details.size))

    def on_key(self, event: Key) -> None:
        self._digits = (self._digits + event.key)[-9:] if event.key in tuple("0123456789") else ""
        if self._digits:
            self._steps.move_to(min(int(self._digits), self._rows.steps) - 1)

    def action_move(self, rows: int) -> None:
        self._steps.move_to(self._steps.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self._steps.size.height - 1))

    def action_jump(self, to_end: bool) -> None:
        self._steps.move_to(len(self._rows) if to_end else 0)

    def action_read(self) -> None:
        if len(self._rows):
            row, log = self._rows[self._steps.cursor], self._rows.log(self._steps.cursor)
            self.shell.push(Pager(self.shell, row.text, "\n".join(line.text for line in log)))

    def action_choose(self) -> None:
        if self._steps.cursor < self._rows.steps or not len(self._rows):
            number = self._amendable()
            line = line_to_offer(self._controller.ledger, self._controller.scope(), number)
            self._close_with(self._open_line, f"amend {number} {line}")
        else:
            row = self._rows[self._steps.cursor]
            self._close_with(self._submit, f"{'redo' if row.kind == 'undone' else 'undone'} {row.number}")

    # Each of these leaves its line open, so that the GM sees the preview, may add to it, and confirms with Enter.

    def action_drop(self) -> None:
        self._close_with(self._open_line, f"amend {self._amendable()} drop ")

    def action_late(self, kind: Late) -> None:
        number = self._amendable()
        if not victims_of(self._rows.log(number - 1), kind):
            raise Refusal(f"Step {number} has no {'damage' if kind == 'half' else 'attack that hit'}; pick another.")
        self._close_with(self._open_line, f"amend {number} {kind} ")

    def action_ask(self) -> None:
        self._close_with(self._open_line, f"amend {self._amendable()} ask ")

    def action_go_back(self) -> None:
        if (number := self._step_number()) == self._rows.steps:
            raise Refusal("The fight is at that step; pick an earlier one.")
        self._close_with(self._open_line, f"back {number}")

    def _step_number(self) -> int:
        if self._steps.cursor >= self._rows.steps:
            raise Refusal("That takes a numbered step." if self._rows.steps else "There is no step yet.")
        return self._steps.cursor + 1

    def _amendable(self) -> int:
        step_to_amend(self._controller.ledger, number := self._step_number())
        return number

    def _close_with(self, hand_over: Callable[[str], None], line: str) -> None:
        if self._controller.pending:  # the line would be taken for the answer
            raise Refusal("A question is waiting; close this, and answer or cancel it first.")
        self.shell.pop()
        hand_over(line)
