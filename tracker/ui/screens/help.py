"""Help, drawn from the keys, the commands and what the game declares."""

from rules.fields import Fields, written
from rules.system import System
from tracker.commands.table import commands
from tracker.ui.keymap import ACTIONS
from tracker.ui.screens.pager import Pager
from tracker.ui.shell import Shell

_BASICS = """\
# In short
d7⏎\t7 damage to the row under the cursor
ag2⏎\tthe active combatant attacks Goblin 2
+Orc x4 hp=9⏎\tadds four orcs; +⏎ opens a form
cpoi⇥3⏎\tpoisoned for three rounds
+Rat x9 group⏎\tthe nine roll initiative once
afoes once⏎\tone roll to hit for all the foes
WHO\ta name or its start, g2, g1-6, g1,g3, gob*, party, foes or all; left out, the marked rows or the cursor's
force\tat the end of a line, overrides a game rule
In the roster\t▶ has the turn, ♦ is in the party, ✓ is marked, and 10? is a defense with nothing entered
"""


def help_screen(shell: Shell, system: System) -> Pager:
    keys = (f"{' '.join(shell.keymap.labels(name))}\t{each.about} ({name})" for name, each in ACTIONS.items())
    lines = [_BASICS, "# Keys", *keys, "", "# Commands"]
    lines += [f"{each.usage}\t{each.about}" for each in commands(system).values()]
    sections = {
        "Stats, for add and set": system.stats,
        "Attack fields, for weapon, attack and add": system.attack_fields,
        "Gear fields": system.gear_fields,
        "What a condition can do": system.effect_fields,
        "House rules": system.house_rules,
    }
    for title, fields in sections.items():
        lines += ["", f"# {title}", *_fields(fields)]
    lines += ["", "# Gear", *(f"{item.name}\t{system.describe_item(item)}" for item in system.catalogue)]
    return Pager(shell, f"Help · {system.title}", "\n".join(lines))


def _fields(fields: Fields) -> list[str]:
    return [
        f"{name}\t{each.about} ({each.takes}{f'; default {written(each.default)}' if each.default else ''})"
        for name, each in fields.items()
    ]
