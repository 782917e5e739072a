"""Text that is too long for a notice."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from tracker.ui.dialogs.base import Dialog, Hints
from tracker.ui.shell import Shell


class Pager(Dialog):
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,enter", "back"),
        Binding("j", "press('down')"),
        Binding("k", "press('up')"),
        Binding("space", "press('pagedown')"),
    ]

    def __init__(self, shell: Shell, title: str, text: str) -> None:
        super().__init__(shell)
        self._title, self._text = title, text

    def heading(self) -> tuple[str, str]:
        return self._title, ""

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(Content(self._text)))

    def hints(self) -> Hints:
        return ("↑↓", "scroll"), ("Space", "page"), ("Esc", "back")

    def is_typing(self) -> bool:
        return False
