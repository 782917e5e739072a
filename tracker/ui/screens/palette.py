"""Every action and command, found by typing."""

from collections.abc import Callable

from rules.model.game import Game
from tracker.commands.table import commands
from tracker.ui.keymap import ACTIONS, Action
from tracker.ui.lines import Line, footer, header, pad, plain, sized
from tracker.ui.shell import Screen, Shell
from tracker.ui.widgets.cursor import Cursor
from tracker.ui.widgets.editor import Editor


class Palette(Screen):
    def __init__(self, shell: Shell, game: Game, act: Callable[[Action], None]) -> None:
        super().__init__(shell)
        self._act, self._editor, self._cursor = act, Editor(), Cursor()
        typed = {name: Action(name, (), each.about, types=f"{name} ") for name, each in commands(game).items()}
        self._all = [each for each in (typed | ACTIONS).values() if each.name != "palette"]

    def _found(self) -> list[Action]:
        wanted = self._editor.text.lower().strip()
        found = [
            each for each in self._all if all(word in f"{each.name} {each.about}".lower() for word in wanted.split())
        ]
        return sorted(found, key=lambda each: (each.name != wanted, not each.name.startswith(wanted)))

    def draw(self, width: int, height: int) -> list[Line]:
        found, rows = self._found(), []
        for index in self._cursor.window(len(found), height - 3):
            each = found[index]
            key = " ".join(self.shell.keymap.labels(each.name)[:1]) if each.keys else ""
            line = ((pad(each.name, 12), "bold"), (pad(key, 7), "key"), (each.about, ""))
            rows.append(self._cursor.row(index, line, width))
        search = ((" Find: ", "accent"), *self._editor.draw(width - 8))
        keys = footer((("↑↓", "choose"), ("Enter", "do it"), ("Esc", "back")), width)
        return [
            header("Palette", (), width),
            search,
            *sized(rows or [plain(" Nothing fits.", "dim")], height - 3),
            keys,
        ]

    def key(self, key: str) -> None:
        found = self._found()
        if key in ("escape", "ctrl+c", "ctrl+p"):
            self.shell.pop()
        elif key == "enter" and found:
            self.shell.pop()
            self._act(found[self._cursor.index])
        elif not self._cursor.key(key, len(found)) and self._editor.key(key):
            self._cursor.index = 0

    def paste(self, text: str) -> None:
        self._editor.insert(text)
        self._cursor.index = 0

    def click(self, x: int, y: int) -> None:
        if self._cursor.click(y - 2):
            self.key("enter")
