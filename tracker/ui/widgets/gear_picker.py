"""The gear on offer when `equip` has no item yet, ranked by the damage to expect in it."""

from contextlib import suppress
from itertools import islice

from rules.analysis import advice
from rules.errors import Refusal
from rules.model.encounter import Combatant
from rules.text import fold
from tracker.language.lookup import Scope
from tracker.language.words import quote
from tracker.ui.background import Later, Worker
from tracker.ui.lines import Line, pad, paragraphs, plain, rule
from tracker.ui.widgets.cursor import Cursor

_MOST_FROM_LIBRARY = 100
_Ranked = list[tuple[advice.Fitting, float | None]]


class GearPicker:
    def __init__(self, scope: Scope, who: Combatant, worker: Worker) -> None:
        self._fight, self.who = scope.fight, who
        kept = (name for name in scope.library.starting_with("gear", "") if fold(name) not in scope.items)
        self._items = []
        for name in [*scope.items, *islice(kept, _MOST_FROM_LIBRARY)]:
            with suppress(Refusal):  # a kept item that no longer fits the game
                self._items.append(scope.item(name)[0])
        self._ranking = Later(worker, self._rank)
        self._cursor = Cursor()
        self.has_choice = False  # so that a habitual Enter never swaps anybody's armor

    def _rank(self) -> tuple[_Ranked, str]:
        fight, who = self._fight, self.who
        fittings = advice.try_on(fight, who, self._items)
        try:
            now = advice.damage_per_round(fight, who)
            damages = [advice.damage_per_round(fight, each.wearer) for each in fittings]
        except Refusal as refusal:
            return [(each, None) for each in fittings], str(refusal)
        order = sorted(
            range(len(fittings)), key=lambda i: (round(damages[i], 9), not fittings[i].worn, fittings[i].warnings)
        )
        basis = f"Damage a round is {now:.2f} now, if enemies pick targets at random."
        return [(fittings[i], damages[i]) for i in order], basis

    def key(self, key: str) -> bool:
        if not self.has_choice and key in ("enter", "down"):
            self.has_choice = True
            return True
        moved = self._cursor.key(key, len(self._items))
        self.has_choice |= moved
        return moved

    def chosen(self) -> str:
        """The item under the cursor, as it would be typed."""
        ranked, _ = self._ranking.now() or ([], "")
        if not ranked:
            raise Refusal("There is no gear yet; define some with the gear command.")
        item = ranked[min(self._cursor.index, len(ranked) - 1)][0].item
        return " ".join([quote(item.name), *(f.name for f in self._fight.game.wear_flags if item.fields.get(f.name))])

    def click(self, row: int) -> None:
        self.has_choice |= self._cursor.click(row - 1)

    def draw(self, width: int, height: int) -> list[Line]:
        title = rule(f"Gear for {self.who.name}", width, "with the damage a round to expect in each")
        ranked, basis = self._ranking.peek() or ([], "Weighing it up…")
        name_width = min(24, max((len(item.name) for item in self._items), default=0) + 1)
        rows = []
        # Until the ranking is there the cursor is left alone, so that arrows typed ahead of it count.
        for index in self._cursor.window(len(ranked), height - 3) if ranked else ():
            line = self._row(*ranked[index], name_width, width)
            rows.append(self._cursor.row(index if self.has_choice else -1, line, width))
        if ranked and self.has_choice:
            item = ranked[self._cursor.index][0].item
            rows.append(plain(f" {item.name}: {self._fight.game.describe_item(item)}"))
        return [title, *rows, *paragraphs(basis, width, "dim")[:1]]

    def _row(self, fitting: advice.Fitting, damage: float | None, name_width: int, width: int) -> Line:
        changes = "worn now" if fitting.worn else ", ".join(fitting.changes)
        changes = changes or ", ".join(self._fight.game.item_effects(self.who.sheet, fitting.item))
        if width < 110:
            changes = changes.replace(" → ", "→")
            for each in self._fight.game.defenses:
                changes = changes.replace(each.label, each.short)
        return (
            (pad(fitting.item.name, name_width), "bold" if fitting.worn else ""),
            ("" if damage is None else f"{damage:5.2f}", "accent"),
            ("".join(f"  {each}!" for each in fitting.warnings), "warn"),
            (f"  {changes}", "dim"),
        )
