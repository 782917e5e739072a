"""Help, drawn from the keys, the commands and what the game declares."""

from rules.model.fields import Fields, written
from rules.model.game import Game
from tracker.commands.table import commands
from tracker.ui.dialogs.pager import Pager
from tracker.ui.keymap import ACTIONS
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


def help_screen(shell: Shell, game: Game) -> Pager:
    keys = (f"{' '.join(shell.keymap.labels(name))}\t{each.about} ({name})" for name, each in ACTIONS.items())
    lines = [_BASICS, "# Keys", *keys, "", "# Commands"]
    lines += [f"{each.usage}\t{each.about}" for each in commands(game).values()]
    sections = {
        "Stats, for add and set": game.stats,
        "Ability fields, for weapon, ability, attack, use, save and add": game.ability_fields,
        "Reaction fields": game.reaction_fields,
        "Gear fields": game.gear_fields,
        "What a condition can do": game.effect_fields,
        "House rules": game.house_rules,
    }
    for title, fields in sections.items():
        lines += ["", f"# {title}", *_fields(fields)]
    lines += ["", "# Gear", *(f"{item.name}\t{game.describe_item(item)}" for item in game.catalogue)]
    return Pager(shell, f"Help · {game.title}", "\n".join(lines))


def _fields(fields: Fields) -> list[str]:
    return [
        f"{name}\t{each.about} ({each.takes}{f'; default {written(each.default)}' if each.default else ''})"
        for name, each in fields.items()
    ]
