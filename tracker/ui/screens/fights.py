"""The opening screen: the fights in the folder, a new one, and a sample of each game."""

from collections.abc import Callable
from pathlib import Path

from rules.errors import Refusal
from rules.games import TITLES, built_in
from rules.text import printable
from tracker.fight.controller import Controller, sample_fight
from tracker.storage import recovery
from tracker.storage.folder import DamagedFight
from tracker.storage.library import Library
from tracker.ui.lines import BLANK, Line, footer, header, pad, paragraphs, plain, rule, sized
from tracker.ui.screens.fight import FightScreen
from tracker.ui.shell import Screen, Shell
from tracker.ui.widgets.cursor import Cursor
from tracker.ui.widgets.editor import Editor

_STARTS = [*((str(n), f"Sample fight: {title}") for n, title in enumerate(TITLES.values(), 1)), ("n", "New fight")]


class FightsScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._folder, self._cursor = shell.folder, Cursor()
        self._in_trash = False
        self._naming: tuple[str, Editor, Callable[[str], Path]] | None = None
        self._confirming: tuple[str, Callable[[], None]] | None = None
        self._rows: dict[int, int] = {}  # the cursor's index by screen row
        self._reload()

    def _reload(self, at: Path | None = None) -> None:
        self._paths = recovery.copies(self._folder) if self._in_trash else self._folder.files()
        self._starts = [] if self._in_trash else _STARTS
        self._cursor.index = self._paths.index(at) if at in self._paths else 0

    def draw(self, width: int, height: int) -> list[Line]:
        bottom, count, index = self._bottom(width), len(self._paths), self._cursor.index
        room = max(1, height - 3 - len(bottom) - len(self._starts) - 2)
        self._cursor.index = min(index, max(0, count - 1))
        shown = self._cursor.window(count, room)
        self._cursor.index = index
        title = (
            "Deleted fights and other copies, the newest first" if self._in_trash else "Fights, the last played first"
        )
        lines = [header("Turnkeeper", (), width), rule(title, width, f"{count:,}" if count > room else "")]
        self._rows = {}
        for number in shown:
            each, size = self._folder.summary(self._paths[number]), max(16, min(44, width - 55))
            about = f"{recovery.origin(each.path)}, " if self._in_trash else pad(each.game, 19)
            facts = (each.progress, "bad") if each.fault else (about + each.progress, "dim")
            self._add_row(lines, number, ((f"  {pad(each.name, size)} ", ""), facts), width)
        if not count:
            lines.append(plain("   None." if self._in_trash else "   None yet. Press Enter to play a sample.", "dim"))
        lines += [BLANK, rule("Start", width)] if self._starts else []
        for number, (key, label) in enumerate(self._starts, count):
            self._add_row(lines, number, ((f"{key} ", "key"), (label, "")), width)
        return [*sized(lines, height - len(bottom)), *bottom]

    def _add_row(self, lines: list[Line], number: int, line: Line, width: int) -> None:
        self._rows[len(lines)] = number
        lines.append(self._cursor.row(number, line, width))

    def _bottom(self, width: int) -> list[Line]:
        lines = self.shell.notice_lines(width) or paragraphs(
            f"Folder: {printable(str(self._folder.path))}", width, "dim"
        )
        if self._naming:
            entry = ((f" {self._naming[0]}: ", "key"), *self._naming[1].draw(width - 16))
            return [*lines, entry, footer((("Enter", "done"), ("Esc", "cancel")), width)]
        if self._confirming:
            return [*paragraphs(self._confirming[0], width, "warn"), footer((("y", "yes"), ("Esc", "no")), width)]
        if self._in_trash:
            return [*lines, footer((("Enter", "recover"), ("Esc", "back")), width)]
        own = (("r", "rename"), ("c", "copy"), ("d", "delete")) * (self._cursor.index < len(self._paths))
        keys = (("Enter", "open"), ("n", "new"), *own, ("u", "deleted"), ("L", "library"), ("q", "quit"))
        return [*lines, footer(keys, width)]

    def is_typing(self) -> bool:
        return self._naming is not None

    def key(self, key: str) -> None:
        count, index = len(self._paths), self._cursor.index
        path = self._paths[index] if index < count else None
        if self._naming:
            self._name_key(key, *self._naming[1:])
        elif self._confirming:
            act, self._confirming = self._confirming[1], None
            if key in ("y", "Y"):
                act()
        elif self._cursor.key({"j": "down", "k": "up"}.get(key, key), count + len(self._starts)):
            pass
        elif key in ("q", "ctrl+c"):
            self.shell.quit()
        elif key == "u" or (key == "escape" and self._in_trash):
            self._in_trash = not self._in_trash
            self._reload()
        elif self._in_trash:
            if key == "enter" and path:
                recovered, self._in_trash = recovery.recover(self._folder, path), False
                self._reload(recovered)
        elif key == "enter":
            self._open(path) if path else self.key(self._starts[index - count][0])
        elif key in dict(_STARTS) or key in ("L", "T"):
            self._start(key, path)
        elif path:
            self._manage(key, path, self._folder.summary(path).name)

    def _start(self, key: str, path: Path | None) -> None:
        if key == "n":
            from tracker.ui.dialogs.new_fight import new_fight_form

            self.shell.push(new_fight_form(self.shell, self._open))
        elif key == "L":
            from tracker.ui.screens.library import LibraryScreen

            keys = list(TITLES)
            by_cursor = built_in(keys[(self._cursor.index - len(self._paths)) % len(keys)])
            game = self._folder.read(path).ledger.fight.game if path else by_cursor
            self.shell.push(LibraryScreen(self.shell, Library(self._folder.path, game)))
        elif key == "T":
            self.shell.next_theme()
        else:
            game = built_in(list(TITLES)[int(key) - 1])
            name = self._folder.free_name(f"{game.title} sample")
            self._open(self._folder.create(sample_fight(self._folder, name, game)))

    def _manage(self, key: str, path: Path, name: str) -> None:
        if key == "r":
            self._naming = "New name", Editor(name), lambda new: self._folder.rename(path, new)
        elif key == "c":
            self._naming = (
                "Name the copy",
                Editor(self._folder.free_name(name)),
                lambda new: self._folder.copy(path, new),
            )
        elif key in ("d", "delete"):
            self._confirming = f'Delete "{name}"? It can be recovered with u.', lambda: self._delete(path, name)

    def _delete(self, path: Path, name: str) -> None:
        self._folder.delete(path)
        self._reload()
        self.shell.say(f'Deleted "{name}". u lists deleted fights, to recover one.')

    def _name_key(self, key: str, editor: Editor, act: Callable[[str], Path]) -> None:
        if key == "enter":
            self._reload(act(editor.text))
        if key in ("enter", "escape", "ctrl+c"):
            self._naming = None
        else:
            editor.key(key)

    def _open(self, path: Path) -> None:
        try:
            controller = Controller(self._folder, path)
        except DamagedFight as damage:
            if not damage.has_backup:
                raise
            question = f'"{damage.name}" is damaged ({damage.cause}). Open its last good backup? The file is kept.'
            self._confirming = question, lambda: self._restore(path)
            return
        except Refusal:
            self._reload(path)
            raise
        self.shell.close_all()
        self.shell.push(FightScreen(self.shell, controller))

    def _restore(self, path: Path) -> None:
        recovery.restore_backup(self._folder, path)
        self._open(path)

    def paste(self, text: str) -> None:
        if self._naming:
            self._naming[1].insert(text.strip())

    def click(self, x: int, y: int) -> None:
        if y in self._rows and not self._naming and not self._confirming:
            again, self._cursor.index = self._cursor.index == self._rows[y], self._rows[y]
            if again:
                self.key("enter")
