"""Commands typed in full without `:`, whose first letters are keys that act at once."""

from tracker.controller import Controller
from tracker.history import Action


class Spelling:
    """`undo` is the keys for undo, next turn and damage, and then an `o`. This takes the stray turn back."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._keys = ""
        self._position = self._position_before = 0
        self._undone: Action | None = None

    def note(self, key: str, is_hotkey: bool) -> None:
        """Before the key acts."""
        history = self._controller.ledger.history
        if is_hotkey and key == "n" and self._keys == "u":
            self._position = history.position
            self._undone = history.action(history.position + 1) if history.position < self._position_before else None
        elif is_hotkey and key in ("u", "n"):
            self._keys, self._position_before = "", history.position
        elif not self._keys:
            return
        self._keys = (self._keys + key)[:10] if len(key) == 1 else ""

    def mend(self, key: str) -> str | None:
        """If the key completes such a command, puts things right and returns what is left to type, if anything."""
        word = self._keys if key in ("enter", " ") else ""
        ledger = self._controller.ledger
        if word == "next":
            return ""
        if word not in ("undo", "unequip") or ledger.history.position != self._position + 1:
            return None
        ledger.undo()
        if self._undone:
            ledger.history.record(self._undone)  # the stray turn had ended its redo
            ledger.history.position -= 1
            if word == "unequip":
                ledger.redo()
        self._controller.save()
        return "unequip " if word == "unequip" else ""
