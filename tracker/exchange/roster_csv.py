"""The roster as CSV, in the form that `import` reads back to the same sheets."""

import csv
import io

import orjson

from rules.combat import equipment
from rules.combat.sheets import MOST_ATTACKS
from rules.model import figures
from rules.model.encounter import Combatant, Fight
from rules.model.fields import Field, Kind, written
from rules.numbers import NUMBER, shown
from tracker.exchange.spreadsheet_text import protect

_NUMERIC = (Kind.WHOLE, Kind.DECIMAL, Kind.DICE)


def write_roster(fight: Fight) -> str:
    rows = [_row(fight, who) for who in sorted(fight.combatants, key=lambda who: who.id)]
    used = dict.fromkeys(key for row in rows for key in row)
    suffixes = ["", *(f"_{number}" for number in range(2, MOST_ATTACKS + 1))]
    attacks = [name + suffix for suffix in suffixes for name in ("attack", *fight.game.attack_fields)]
    leading = [key for key in ("name", "side", *fight.game.stats, *attacks) if key in used or key == "name"]
    output = io.StringIO()
    writer = csv.DictWriter(output, list(dict.fromkeys([*leading, *used])), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue()


def _cell(field: Field, value: object) -> str:
    text = written(value)
    return text if field.kind in _NUMERIC and NUMBER.fullmatch(text) else protect(text)


def _row(fight: Fight, who: Combatant) -> dict[str, object]:
    game, sheet = fight.game, who.sheet
    row: dict[str, object] = {"name": protect(who.name), "side": who.side}
    row |= {"hp_dice" if name == "hp" else name: _cell(game.stats[name], v) for name, v in sheet.stats.items()}
    if who.hp is not None:
        row |= {"hp": who.hp, "max_hp": figures.max_hp(fight, who)}
    row |= {name: shown(figures.profile(game, sheet).totals[name]) for name in sheet.given}
    row |= {flag: "yes" for flag in ("hidden", "benched", "marker") if getattr(who, flag)}
    row |= {
        key: n for key, n in {"temp_hp": who.temp_hp, "damage_taken": who.taken, "init_group": who.group}.items() if n
    }
    if sheet.gear:
        row["gear"] = protect(equipment.outfit_text(game, sheet))
    if own := equipment.own_gear(game, [who]):
        row["own_gear"] = orjson.dumps({item.name: item.fields for item in own}).decode()
    for number, attack in enumerate(sheet.attacks, 1):
        suffix = f"_{number}" if number > 1 else ""
        row[f"attack{suffix}"] = protect(attack.name)
        row |= {name + suffix: _cell(game.attack_fields[name], value) for name, value in attack.fields.items()}
    return row
