"""Trinity's attack roll and shield block."""

from rules.combat.strike import Strike
from rules.dice.expressions import D20
from rules.engine.table import Throw
from rules.games.trinity.gear import wielded_shield
from rules.model import figures
from rules.model.game import Outcome
from rules.numbers import added


def contest(strike: Strike) -> Outcome:
    vs = strike.attack.fields["vs"]
    house = strike.play.fight.game.house
    waits_for_hit = house["block_timing"] == "hit"
    block_bonus = None if waits_for_hit else _offer_block(strike, vs, rolled=False)

    roll = strike.roll_to_hit(D20, strike.bonus)
    if roll.natural == 1:
        return strike.because(Outcome.MISS, "natural 1")
    if roll.natural == 20:
        doubled = ", double damage" if house["critical"] == "double" else ""
        return strike.because(Outcome.CRITICAL, f"natural 20, a critical threat{doubled}")

    if block_bonus is None:
        defense = strike.defense(vs)
        hits = strike.reported_hit(roll, strike.label(vs)) if defense is None else roll.total >= defense
        if hits and waits_for_hit:
            strike.play.tell("note", "{0} would hit {1}", roll, strike.target)
            block_bonus = _offer_block(strike, vs, rolled=True)
        if block_bonus is None:
            return strike.against(Outcome.HIT if hits else Outcome.MISS, roll, strike.label(vs), defense)

    # The block stands in for the defense, even if it is worse, and the attacker wins a tie.
    block = strike.roll(Throw("block_roll", strike.target, D20, block_bonus, f"to block {roll.total}", threshold=True))
    hits = roll.total >= block.total
    strike.tell_reaction("block", block, worked=not hits)
    return strike.against(Outcome.HIT if hits else Outcome.MISS, roll, "the block's", block.total)


def _offer_block(strike: Strike, vs: str, rolled: bool) -> int | None:
    """What the target adds to the block roll, if they block."""
    target = strike.target
    shield = wielded_shield(target.sheet)
    if shield is None:
        return None
    save, ability = (target.sheet.stats.get(stat, 0) for stat in strike.play.fight.game.defense_by_name[vs].stats)
    conditions = int(figures.modifier(target, vs))
    bonus = int(save + shield.bonus + ability + conditions)
    offer = f"Block with {shield.name}, {D20.plus(bonus)}"
    if not strike.offer_reaction("block", offer, {"reactions": shield.reactions}, None if rolled else vs):
        return None
    parts = {"shield": shield.bonus, "save": save, "ability": ability, "conditions": conditions}
    working = "".join(f"{added(value)} {label}" for label, value in parts.items() if value)
    strike.play.tell("note", "{0} raises {1}: d20{2}", target, shield.name, working)
    return bonus
