"""A fight together with its history. It changes only by a whole action, an undo or a redo."""

from collections.abc import Sequence

from rules import figures
from rules.encounter import Combatant, Fight
from rules.errors import Refusal
from rules.system import System
from tracker import documents
from tracker.documents import COMBATANT, STATE, Document
from tracker.history import Action, History, differences, with_value
from tracker.narration import LogLine


class Ledger:
    def __init__(self, system: System, state: Document, combatants: dict[str, Document], history: History) -> None:
        self.history = history
        self.documents: Document = {"state": state, "combatants": combatants}  # the fight as it is saved
        self.fight = _load(system, self.documents, {})

    def commit(self, line: str, changed: Fight, log: Sequence[LogLine]) -> None:
        """Takes over `changed`, which began as a copy of the fight."""
        before = {who.id: who for who in self.fight.combatants}
        old, new = self.documents["combatants"], dict(self.documents["combatants"])
        touched = []
        for who in changed.combatants:
            if who != before.pop(who.id, None):
                figures.profile(changed.system, who.sheet)  # a sheet that a formula refuses is never accepted
                touched.append(str(who.id))
                new[str(who.id)] = COMBATANT.dump(who)
        for gone in map(str, before):
            touched.append(gone)
            del new[gone]
        state = STATE.dump(changed)
        changes = list(differences(("state",), self.documents["state"], state))
        for key in touched:
            changes += differences(("combatants", key), old.get(key), new.get(key))
        self.history.record(Action(line, tuple(changes), tuple(log)))
        self.fight, self.documents = changed, {"state": state, "combatants": new}

    def undo(self) -> Action:
        if not self.history.position:
            raise Refusal("There is nothing to undo.")
        return self._step(self.history.position, -1)

    def redo(self) -> Action:
        if self.history.position == len(self.history):
            raise Refusal("There is nothing to redo.")
        return self._step(self.history.position + 1, 1)

    def _step(self, number: int, direction: int) -> Action:
        try:
            action, restored = self.history.action(number), self.documents
            unchanged = {str(who.id): who for who in self.fight.combatants}
            for path, before, after in action.changes:
                restored = with_value(restored, path, after if direction > 0 else before)
                if path[0] == "combatants":
                    unchanged.pop(path[1], None)
            fight = _load(self.fight.system, restored, unchanged)
        except (Refusal, LookupError, TypeError, ValueError):
            raise Refusal(f"Step {number} of the history is damaged, so the fight stays as it is.") from None
        self.fight, self.documents = fight, restored
        self.history.position += direction
        return action


def _load(system: System, saved: Document, known: dict[str, Combatant]) -> Fight:
    state, system = documents.load_state(system, saved["state"])
    combatants = []
    for key, document in saved["combatants"].items():
        who = known.get(key) or documents.load_combatant(system, document)
        if str(who.id) != key or len(who.place) < 4:
            raise Refusal(f"{who.name} has no proper place in the turn order.")
        combatants.append(who)
    return documents.assemble(state, system, combatants)
