"""A form: fields with their errors beside them, under a live view of the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rules.errors import Refusal
from tracker.ui.lines import Line, fit, footer, header, pad, paragraphs, plain, rule, sized
from tracker.ui.shell import Screen, Shell
from tracker.ui.widgets.cursor import Cursor
from tracker.ui.widgets.editor import Editor

Texts = dict[str, str]  # by entry name
_RESULT_ROWS = 4


@dataclass
class Entry:
    name: str
    about: str
    text: str = ""
    blank: str = ""  # what leaving it empty means
    check: Callable[[str], object] = lambda text: None  # raises Refusal
    options: Callable[[Texts], Sequence[str]] = lambda texts: ()  # for ← and →
    editor: Editor = field(init=False)

    def __post_init__(self) -> None:
        self.editor = Editor(self.text)


class Form(Screen):
    def __init__(
        self,
        shell: Shell,
        title: str,
        entries: Sequence[Entry],
        result: Callable[[Texts, int], list[Line]],
        save: Callable[[Texts], None],
    ) -> None:
        """`result` and `save` may raise `Refusal`, and then the form stays."""
        super().__init__(shell)
        self._title, self.entries, self._result, self._save = title, entries, result, save
        self.on_leave: Callable[[Entry], None] = lambda entry: None
        self._cursor = Cursor()
        self._fresh = True  # typing replaces the text of a field that has just been reached

    def texts(self) -> Texts:
        return {entry.name: entry.editor.text.strip() for entry in self.entries}

    def _faults(self) -> dict[str, str]:
        faults = {}
        for entry in self.entries:
            try:
                if entry.editor.text.strip():
                    entry.check(entry.editor.text)
            except Refusal as refusal:
                faults[entry.name] = str(refusal)
        return faults

    def _blame(self, message: str) -> str | None:
        """The field that a refusal of the whole form is about."""
        names = [entry.name for entry in self.entries]
        named = (name for name in names if f"{name}=" in message or message.startswith(f"{name} "))
        return next(named, "name" if " name" in message and "name" in names else None)

    def draw(self, width: int, height: int) -> list[Line]:
        faults, current = self._faults(), self.entries[self._cursor.index]
        try:
            result = [] if faults else self._result(self.texts(), width)
        except Refusal as refusal:
            result = paragraphs(str(refusal), width, "warn")
            if blamed := self._blame(str(refusal)):
                faults[blamed] = str(refusal)
        if faults and not result:
            result = paragraphs(faults.get(current.name) or next(iter(faults.values())), width, "warn")
        notice = self.shell.notice_lines(width) or self._options(current, width)
        room = height - 3 - _RESULT_ROWS - len(notice)
        shown = self._cursor.window(len(self.entries), room)
        rows = [self._row(self.entries[index], faults, width) for index in shown]
        below = len(self.entries) - shown.stop
        keys = (("Ctrl+S", "save"), ("Enter", "save" if current is self.entries[-1] else "next field"))
        return [
            header(self._title, (), width),
            *sized(rows, room),
            rule("Result", width, f"↓ {below} more fields" if below else ""),
            *sized(result, _RESULT_ROWS),
            *notice,
            footer((*keys, ("↑↓", "move"), ("←→", "choose"), ("Esc", "cancel")), width),
        ]

    def _options(self, entry: Entry, width: int) -> list[Line]:
        options = entry.options(self.texts())
        return (
            paragraphs(f"←→ {' · '.join(options)}", width, "accent")[:2]
            if options
            else paragraphs(entry.about, width, "dim")
        )

    def _row(self, entry: Entry, faults: dict[str, str], width: int) -> Line:
        current, size = entry is self.entries[self._cursor.index], max(12, min(40, width * 3 // 10))
        if current and self._fresh and entry.editor.text:
            value = plain(entry.editor.text, "caret")
        elif current:
            value = (*entry.editor.draw(size), ("" if entry.editor.text else entry.blank, "dim"))
        else:
            value = plain(entry.editor.text) if entry.editor.text else plain(entry.blank, "faint")
        remark = (f" ✗ {faults[entry.name]}", "bad") if entry.name in faults else (f" {entry.about}", "dim")
        label = (f"{'>' if current else ' '}{pad(entry.name, 14)}", "key" if current else "")
        return (label, *((text, f"{style} field") for text, style in fit(value, size)), remark)

    def key(self, key: str) -> None:
        entry, fresh = self.entries[self._cursor.index], self._fresh
        self._fresh = False
        if key in ("escape", "ctrl+c"):
            self._cancel()
        elif key in ("ctrl+s", "f2") or (key == "enter" and entry is self.entries[-1]):
            self._submit()
        elif self._cursor.key({"enter": "down", "tab": "down", "shift+tab": "up"}.get(key, key), len(self.entries)):
            self._fresh = True
            self.on_leave(entry)
        elif key in ("left", "right") and (options := entry.options(self.texts())):
            self._choose(entry, options, 1 if key == "right" else -1)
        else:
            if fresh and (len(key) == 1 or key in ("backspace", "delete")):
                entry.editor.set("")
            entry.editor.key(key)

    def _choose(self, entry: Entry, options: Sequence[str], step: int) -> None:
        """In a list, it is the last item that changes."""
        before, comma, last = entry.editor.text.rpartition(",") if entry.name == "gear" else ("", "", entry.editor.text)
        now = last.strip() or entry.blank
        index = options.index(now) + step if now in options else min(0, step)
        entry.editor.set(f"{before}{comma}{options[index % len(options)]}")
        self._fresh = entry.name != "gear"

    def has_draft(self) -> bool:
        return any(entry.editor.text != entry.text for entry in self.entries)

    def _cancel(self) -> None:
        if self.has_draft() and not self.shell.asked_twice("drop the form"):
            self.shell.say("Esc again drops what you typed; Ctrl+S saves it.", "warn")
        else:
            self.shell.pop()

    def _submit(self) -> None:
        self.on_leave(self.entries[self._cursor.index])
        if faults := self._faults():
            self._cursor.index = next(index for index, entry in enumerate(self.entries) if entry.name in faults)
            raise Refusal(next(iter(faults.values())))
        self._save(self.texts())
        if self in self.shell.screens:
            self.shell.screens.remove(self)

    def paste(self, text: str) -> None:
        editor = self.entries[self._cursor.index].editor
        if self._fresh:
            editor.set("")
        self._fresh = False
        editor.insert(text.strip())

    def click(self, x: int, y: int) -> None:
        left = self.entries[self._cursor.index]
        if self._cursor.click(y - 1):
            self._fresh = True
            self.on_leave(left)
