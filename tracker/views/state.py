"""The fight as scripts see it."""

from typing import Any

from rules.combat import pools
from rules.engine.table import Choice, Question
from rules.model import figures
from rules.model.encounter import Combatant, Fight
from rules.numbers import Number
from tracker.language.replies import ask


def state(fight: Fight, question: Question | None) -> dict[str, Any]:
    active = fight.find(fight.active)
    return {
        "system": fight.game.key,
        "round": fight.round,
        "active": active and active.name,
        "dice": fight.dice,
        "rules": fight.game.house,
        "question": question and _question(question),
        "combatants": [_combatant(fight, who) for who in fight.combatants],
    }


def _question(question: Question) -> dict[str, Any]:
    asked = {"key": question.key, "who": question.who.name, "text": ask(question)}
    if isinstance(question, Choice):
        return {"kind": "choice", **asked, "options": list(question.options)}
    return {"kind": "roll", **asked, "dice": str(question.dice), "bonus": question.bonus}


def public_figures(fight: Fight, who: Combatant) -> dict[str, Any]:
    """Those that a party member's own player knows. Not initiative: a move copies it from whoever stands beside."""
    return {
        "hp": who.hp,
        "max_hp": figures.max_hp(fight, who),
        "temp_hp": who.temp_hp,
        "damage_taken": who.taken if who.hp is None else None,
        "defenses": {each.name: _number(figures.defense(fight, who, each.name)) for each in fight.game.defenses},
        "gear": [item.name for item in who.sheet.gear],
    }


def _combatant(fight: Fight, who: Combatant) -> dict[str, Any]:
    return {
        "name": who.name,
        "side": who.side,
        "initiative": who.initiative,
        **public_figures(fight, who),
        "down": who.down,
        "hidden": who.hidden,
        "benched": who.benched,
        "marker": who.marker,
        "pools": pools.levels(fight, who),
        "conditions": figures.condition_names(fight, who),
        "attacks": [{"name": attack.name, **attack.fields} for attack in who.sheet.attacks],
        "note": who.sheet.stats.get("note", ""),
    }


def _number(number: Number | None) -> int | float | None:
    return number if number is None or isinstance(number, int) else float(number)
