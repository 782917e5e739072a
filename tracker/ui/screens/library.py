"""The library: search, add to the fight, edit and delete."""

from collections.abc import Callable

from rules.errors import Refusal
from rules.model import figures
from rules.model.encounter import Combatant, FightState
from rules.text import fold
from tracker.fight.pasting import stat_blocks_in
from tracker.fight.session import Session
from tracker.language.words import quote
from tracker.storage.folder import blank
from tracker.storage.library import Library
from tracker.storage.revisions import SHELVES, Shelf
from tracker.ui.dialogs import library_forms
from tracker.ui.lines import Line, footer, header, pad, paragraphs, rule, sized
from tracker.ui.shell import Screen, Shell
from tracker.ui.widgets.cursor import Cursor
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.sheet import sheet_lines
from tracker.views import describing

_DETAIL_ROWS = 6
_VERBS = {"creatures": "add", "gear": "equip", "effects": "condition"}
_EMPTY = "Nothing is kept yet. Ctrl+N makes a sheet here; in a fight, K keeps the one under the cursor."


class LibraryScreen(Screen):
    def __init__(self, shell: Shell, library: Library, open_line: Callable[[str], None] | None = None) -> None:
        """`open_line` starts a command in the fight underneath, if there is one."""
        super().__init__(shell)
        self._library, self._game, self._open_line = library, library.game, open_line
        self._editor, self._cursor = Editor(), Cursor()
        self._shelf: Shelf = "creatures"
        self._doomed: str | None = None
        self._empty = self._scratch().fight

    def _scratch(self) -> Session:
        """An empty fight to try commands in."""
        session = Session(blank("library", self._game, FightState(house_rules=self._game.house)), self.shell.folder)
        session.library = self._library
        return session

    def _names(self) -> list[str]:
        return self._library.search(self._shelf, self._editor.text, ready_made=True)

    def _chosen(self) -> str:
        if not (names := self._names()):
            raise Refusal("Nothing is chosen; Ctrl+N makes a new entry.")
        return names[min(self._cursor.index, len(names) - 1)]

    def draw(self, width: int, height: int) -> list[Line]:
        names, notice = self._names(), self.shell.notice_lines(width)
        room = height - 4 - _DETAIL_ROWS - len(notice)
        rows = []
        for index in self._cursor.window(len(names), room):
            style = "" if self._is_ready_made(names[index]) else "bold"
            line = ((pad(names[index], width // 4), style), (self._summary(names[index]), "dim"))
            rows.append(self._cursor.row(index, line, width))
        rows = rows or paragraphs(
            self._library.fault or ("Nothing fits." if self._editor.text else _EMPTY), width, "dim"
        )
        chosen = names[self._cursor.index] if names else None
        origin = self._game.stock_origin if chosen and self._is_ready_made(chosen) else ""
        detail = [rule(chosen, width, origin), *self._detail(chosen, width)] if chosen else []
        tabs = tuple((f" {each} ", "caret" if each == self._shelf else "dim") for each in SHELVES)
        keys = [("Enter", "use")] if self._open_line else []
        keys += [("^N", "new"), ("^E", "edit"), *([("^T", "attacks")] if self._shelf == "creatures" else [])]
        keys += [
            ("Del", "delete"),
            ("^Z", "undo"),
            ("Tab", "shelf"),
            ("Esc", "back"),
        ]
        return [
            header(f"Library · {self._game.title} · {len(names):,} found", tabs, width),
            ((" Find: ", "accent"), *self._editor.draw(width - 8)),
            *sized(rows, room),
            *sized(detail, _DETAIL_ROWS + 1),
            *notice,
            footer(tuple(keys), width),
        ]

    def _summary(self, name: str) -> str:
        try:
            if self._shelf == "gear":
                item = self._library.item(name)
                return self._game.describe_item(item) if item else ""
            if self._shelf == "effects":
                effect = self._library.effect(name)
                return describing.effect(self._game, effect) if effect else ""
            who = self._creature(name)
        except Refusal as refusal:
            return str(refusal)
        defenses = (f"{each.short} {figures.defense_text(self._empty, who, each.name)}" for each in self._game.defenses)
        stats = who.sheet.stats
        searched = "".join(
            f"  {name} {stats[name]}".replace("kind ", "") for name in self._game.searched_stats if name in stats
        )
        return f"{who.side:6}HP {stats.get('hp') or who.hp or '?':<6} {'  '.join(defenses)}{searched}"

    def _is_ready_made(self, name: str) -> bool:
        return self._shelf == "creatures" and not self._library.has("creatures", name)

    def _detail(self, name: str, width: int) -> list[Line]:
        try:
            if self._shelf == "creatures":
                return sheet_lines(self._empty, self._creature(name), width, _DETAIL_ROWS)
        except Refusal:
            pass
        return paragraphs(self._summary(name), width)

    def _creature(self, name: str) -> Combatant:
        if (who := self._library.creature(name, ready_made=True)) is None:
            raise Refusal(f"{name} has just been deleted elsewhere.")
        return who

    def key(self, key: str) -> None:
        doomed, self._doomed = self._doomed, None
        if doomed:
            if key in ("y", "Y"):
                self._library.change(delete=[(self._shelf, doomed)])
                self.shell.say(f"Deleted {doomed}. Fights that have it keep it, and Ctrl+Z brings it back.")
        elif key in ("escape", "ctrl+c"):
            self.shell.pop()
        elif key == "ctrl+z":
            self.shell.say(f"Undone. The library has {self._library.take_back()}; Ctrl+Y redoes the change.")
        elif key == "ctrl+y":
            self.shell.say(f"Redone. The library has {self._library.take_back(redo=True)}.")
        elif key == "tab":
            self._shelf, self._cursor.index = SHELVES[(SHELVES.index(self._shelf) + 1) % len(SHELVES)], 0
        elif key == "enter" and self._open_line:
            line = f"{_VERBS[self._shelf]} {quote(self._chosen())} "
            self.shell.pop()
            self._open_line(line)
        elif key in ("delete", "ctrl+d"):
            if self._is_ready_made(self._chosen()):
                raise Refusal(
                    f"{self._chosen()} comes with Turnkeeper, and stays; Ctrl+E keeps your own version of it."
                )
            self._doomed = self._chosen()
            self.shell.say(f"Delete {self._doomed} from the library? y deletes, any other key keeps it.", "warn")
        elif key in ("ctrl+n", "ctrl+e", "enter"):
            name = "" if key == "ctrl+n" else self._chosen()
            self.shell.push(library_forms.entry_form(self.shell, self._library, self._shelf, name))
        elif key == "ctrl+t" and self._shelf == "creatures":
            self.shell.push(library_forms.ability_form(self.shell, self._library, self._chosen()))
        elif not self._cursor.key(key, len(self._names())) and self._editor.key(key):
            self._cursor.index = 0

    def paste(self, text: str) -> None:
        if not (contents := stat_blocks_in(text)):
            self._editor.insert(text.strip())
            return
        from tracker.commands import importing  # its readers are slow to load

        self.shell.say(" ".join(importing.to_library(self._scratch().scope(), contents).splitlines()))
        self._shelf, self._doomed = "creatures", None
        name = contents.stat_blocks[0].name
        self._editor.set(name if len(contents.stat_blocks) == 1 else "")
        self._cursor.index = next((index for index, each in enumerate(self._names()) if fold(each) == fold(name)), 0)

    def click(self, x: int, y: int) -> None:
        self._cursor.click(y - 2)
