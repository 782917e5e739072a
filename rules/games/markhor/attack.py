"""Markhor Spire's hitroll against Block or Dodge, and its d10 tie-break."""

from rules.combat.strike import Strike
from rules.dice.expressions import D10, D24
from rules.engine.table import Throw
from rules.model.fields import choice
from rules.model.game import Outcome
from rules.numbers import shown

RATES = ("block", "dodge")
FIELDS = (
    choice("kind", "with the rate, sets the skill rolled", ("physical", "magical", "psychic", "mental"), "physical"),
    choice("vs", "the rate attacked, if there is no choice", RATES),
)
WHO_CHOOSES = choice("defense_choice", "who picks Block or Dodge", ("defender", "attacker"), "defender")
_PHYSICAL_SKILLS = {"block": "might", "dodge": "coordination"}
_OTHER_SKILLS = {"block": "ingenuity", "dodge": "imagination"}
_UNLABELLED = dict.fromkeys(RATES, "")


def contest(strike: Strike) -> Outcome:
    vs = strike.attack.fields.get("vs") or _choose_rate(strike)
    roll = strike.roll_to_hit(D24, _hitroll_bonus(strike, vs))
    rate = strike.defense(vs)
    if rate is None:
        hits = strike.reported_hit(roll, strike.label(vs))
    else:
        whole_number, decimal = divmod(rate.numerator * 10 // rate.denominator, 10)
        if roll.total == whole_number and decimal:
            purpose = f"to break the tie with {strike.label(vs)} {shown(rate)}, needing more than {decimal}"
            tiebreak = strike.roll(Throw("tiebreak", strike.attacker, D10, 0, purpose, plain=True, threshold=True))
            strike.play.tell("note", "Tie-break: {0}, needing more than {1}", tiebreak, decimal)
            hits = tiebreak.total > decimal
        else:
            hits = roll.total >= whole_number
    if not hits and vs == "block":
        strike.play.tell("block", "{0}'s armor holds", strike.target)
    return strike.against(Outcome.HIT if hits else Outcome.MISS, roll, strike.label(vs), rate)


def _hitroll_bonus(strike: Strike, vs: str) -> int:
    sheet = strike.attacker.sheet
    skills = _PHYSICAL_SKILLS if strike.attack.fields.get("kind", "physical") == "physical" else _OTHER_SKILLS
    bonus: int = strike.bonus + sheet.stats.get(skills[vs], 0)
    for item in sheet.gear:
        bonus += item.fields.get("attack", 0)
    return bonus


def _choose_rate(strike: Strike) -> str:
    if strike.target.down:
        return "block"
    attacker_picks = strike.play.fight.game.house["defense_choice"] == "attacker"
    who = strike.attacker if attacker_picks else strike.target
    options, text = _UNLABELLED, ""
    if strike.play.events is not None:
        options = {rate: strike.defense_text(rate) for rate in RATES}
        on_block, on_dodge = (D24.plus(_hitroll_bonus(strike, rate)) for rate in RATES)
        text = f"Block or Dodge? The hitroll is {on_block} against Block, {on_dodge} against Dodge."
    return strike.choose("defense", who, f"{who.name} chooses", text, options, "block")
