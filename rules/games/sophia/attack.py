"""The four tiers of attack in Sophia's Children, spells, and the Dodge."""

from rules.combat import strikes
from rules.dice.expressions import D100
from rules.engine import events
from rules.engine.moments import Outcome, Strike, When
from rules.engine.play import Play, Wording
from rules.engine.rolls import Throw
from rules.engine.rules import Trigger
from rules.errors import Refusal
from rules.games.sophia import gear
from rules.model import figures
from rules.model.encounter import Combatant, Fight
from rules.model.entries import Entry
from rules.model.fields import Field, Kind, changed, choice, flag
from rules.model.game import Forms

_TIERS = ("basic", "advanced", "major", "supreme")
_ALWAYS_AGAINST = {"basic": "ac", "supreme": "sr"}
FIELDS = (
    choice("tier", "sets the cost in Action Points", _TIERS, "basic", power="major", partial="major", full="supreme"),
    choice("vs", "the defense attacked; required for a major attack or a spell", ("ac", "sr")),
    flag("spell", "asks for its Partial or Full Incantation"),
    Field("full_damage", Kind.DAMAGE, "what the Full Incantation deals, if not the same"),
)


def tier(attack: Entry) -> str:
    """A spell counts as its Partial Incantation until one is chosen."""
    return "major" if attack.fields.get("spell") else str(attack.fields.get("tier", "basic"))


def targeted(attack: Entry) -> str:
    return str(attack.fields.get("vs") or _ALWAYS_AGAINST.get(tier(attack), "ac"))


def fault(attack: Entry) -> str | None:
    if tier(attack) == "major" and "vs" not in attack.fields:
        raise Refusal(f"{attack.name} can target either defense; add vs=ac or vs=sr.")
    always = _ALWAYS_AGAINST.get(tier(attack))
    if always and targeted(attack) != always:
        return f"A {tier(attack)} attack always targets {always.upper()}"
    return None


def incantations(spell: Entry) -> Forms:
    fields = changed(spell.fields, {"spell": None, "full_damage": None})
    full_damage = spell.fields.get("full_damage", fields.get("damage"))
    partial = Entry(f"{spell.name} (Partial)", fields | {"tier": "major"})
    full = Entry(f"{spell.name} (Full)", changed(fields, {"tier": "supreme", "damage": full_damage}))
    if "vs" not in fields:  # a spell with no roll to hit
        question = f"{spell.name}: Partial spends an Action Point; Full burns one."
        return Forms("incantation", question, {"partial": partial, "full": full})
    against = targeted(partial).upper()
    question = f"{spell.name}: Partial spends an Action Point, against {against}; Full burns one, against SR."
    return Forms("incantation", question, {"partial": partial, "full": Entry(full.name, full.fields | {"vs": "sr"})})


def is_slow(fight: Fight, who: Combatant) -> bool:
    return not {"slow", "slowed"}.isdisjoint(figures.condition_names(fight, who))


class Dodge(Trigger[Strike]):
    when, key = When.HIT, "dodge"

    def obstacle(self, play: Play, owner: Combatant) -> str | None:
        return "slow" if is_slow(play.fight, owner) else None

    def wording(self, play: Play, owner: Combatant, moment: Strike) -> Wording:
        offer = f"Dodge on {gear.dodge_chance(owner.sheet)} or less on a d100"
        return strikes.guard_wording(play, moment, owner.name, offer, "dodge")

    def respond(self, play: Play, owner: Combatant, moment: Strike) -> Strike:
        chance = gear.dodge_chance(owner.sheet)
        roll = play.throw(Throw("dodge_roll", owner, D100, purpose=f"to dodge, on {chance} or less", plain=True))
        dodged = not roll.reaches(chance + 1)
        play.tell(events.Guarded, owner, moment.source, "dodge", dodged, roll, f"needing {chance} or less")
        return strikes.decided(moment, Outcome.MISS, "dodged") if dodged else moment
