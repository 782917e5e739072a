"""The four tiers of attack in Sophia's Children, spells, and the Dodge."""

from rules.combat.strike import Strike
from rules.dice.expressions import D20, D100
from rules.engine.table import Throw
from rules.errors import Refusal
from rules.games.sophia import gear
from rules.model import figures
from rules.model.encounter import Attack
from rules.model.fields import Field, Kind, changed, choice, flag
from rules.model.game import Forms, Outcome

_TIERS = ("basic", "advanced", "major", "supreme")
_ALWAYS_AGAINST = {"basic": "ac", "supreme": "sr"}
FIELDS = (
    choice("tier", "sets the cost in Action Points", _TIERS, "basic", power="major", partial="major", full="supreme"),
    choice("vs", "the defense attacked; required for a major attack or a spell", ("ac", "sr")),
    flag("spell", "asks for its Partial or Full Incantation"),
    Field("full_damage", Kind.DICE, "what the Full Incantation deals, if not the same", least=0),
)


def tier(attack: Attack) -> str:
    """A spell counts as its Partial Incantation until one is chosen."""
    return "major" if attack.fields.get("spell") else str(attack.fields.get("tier", "basic"))


def targeted(attack: Attack) -> str:
    return str(attack.fields.get("vs") or _ALWAYS_AGAINST.get(tier(attack), "ac"))


def fault(attack: Attack) -> str | None:
    if tier(attack) == "major" and "vs" not in attack.fields:
        raise Refusal(f"{attack.name} can target either defense; add vs=ac or vs=sr.")
    always = _ALWAYS_AGAINST.get(tier(attack))
    if always and targeted(attack) != always:
        return f"A {tier(attack)} attack always targets {always.upper()}"
    return None


def incantations(spell: Attack) -> Forms:
    fields = changed(spell.fields, {"spell": None, "full_damage": None})
    full_damage = spell.fields.get("full_damage", fields.get("damage"))
    partial = Attack(f"{spell.name} (Partial)", fields | {"tier": "major"})
    full = Attack(f"{spell.name} (Full)", changed(fields, {"tier": "supreme", "vs": "sr", "damage": full_damage}))
    against = targeted(partial).upper()
    question = f"{spell.name}: Partial spends an Action Point, against {against}; Full burns one, against SR."
    return Forms("incantation", question, {"partial": partial, "full": full})


def contest(strike: Strike) -> Outcome:
    vs = targeted(strike.attack)
    roll = strike.roll_to_hit(D20, strike.bonus)
    defense = strike.defense(vs)
    hits = strike.reported_hit(roll, strike.label(vs)) if defense is None else roll.total >= defense
    if hits and (chance := gear.dodge_chance(strike.target.sheet)) > 0:
        strike.play.tell("note", "{0} would hit {1}", roll, strike.target)
        if _dodges(strike, chance):
            return strike.because(Outcome.MISS, "dodged")
    return strike.against(Outcome.HIT if hits else Outcome.MISS, roll, strike.label(vs), defense)


def _dodges(strike: Strike, chance: int) -> bool:
    target = strike.target
    if {"slow", "slowed"}.intersection(figures.condition_names(strike.play.fight, target)):
        strike.play.tell("note", "{0} cannot dodge: slow", target)
        return False
    if not strike.offer_reaction("dodge", f"Dodge on {chance} or less on a d100", {"reactions": 1}):
        return False
    roll = strike.roll(
        Throw("dodge_roll", target, D100, 0, f"to dodge, on {chance} or less", plain=True, threshold=True)
    )
    strike.tell_reaction("dodge", roll, roll.total <= chance, f", needing {chance} or less")
    return roll.total <= chance
