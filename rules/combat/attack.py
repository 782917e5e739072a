"""An attack from declaration to damage. The game's `contest` decides each hit."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from rules.analysis import odds
from rules.combat import health, pools, sheets
from rules.combat.strike import Strike
from rules.dice.expressions import Dice
from rules.engine.play import Play
from rules.engine.table import Choice, Outlook, Roll
from rules.errors import Refusal
from rules.model import figures
from rules.model.encounter import Attack, Combatant, Fight
from rules.model.fields import Values, changed
from rules.model.game import Forms, Outcome

_EDGES = {1: " and advantage", 0: "", -1: " and disadvantage"}
MOST_STRIKES = 2000


def adjusted(attack: Attack, overrides: Values, extra_bonus: int) -> Attack:
    """The attack as it is made this once."""
    fields = changed(attack.fields, overrides)
    if extra_bonus:
        fields["bonus"] = fields.get("bonus", 0) + extra_bonus
    return Attack(attack.name, fields)


def volley(play: Play, attackers: Sequence[tuple[Combatant, Attack]], targets: Sequence[Combatant], edge: int) -> None:
    """Several attackers, one after another. In a crowd, nobody attacks themselves and the fallen sit out."""
    targets = health.vulnerable_ones(targets)
    if len(attackers) * len(targets) > MOST_STRIKES:
        raise Refusal(f"That is more than {MOST_STRIKES:,} rolls to hit; name fewer attackers or targets.")
    if len(attackers) > 1 and not play.force:
        attackers = [pair for pair in attackers if pair[0].standing] or attackers
    for who in targets:
        if who.benched:
            play.forbid(f"{who.name} is on the bench")
    for attacker, attack in attackers:  # all that can refuse comes before the first question
        if attacker.down or attacker.benched:
            play.forbid(f"{attacker.name} is {'down' if attacker.down else 'on the bench'}")
        if not play.force and (reason := obstacle(play.fight, attacker, attack)):
            play.forbid(f"{attacker.name} {reason}")
    if len(attackers) == len(targets) == 1 and attackers[0][0] is targets[0] and not play.force:
        raise Refusal(f"{targets[0].name} is the attacker; name a target, or end the line with force.")
    for attacker, attack in attackers:
        aimed_at = [who for who in targets if play.force or who is not attacker]
        if aimed_at and (play.force or not attacker.down):
            make(play, attacker, aimed_at, attack, edge)


def make(play: Play, attacker: Combatant, targets: Sequence[Combatant], attack: Attack, edge: int = 0) -> None:
    fight, game = play.fight, play.fight.game
    if hindrance := game.hindrance(attacker.sheet, attack):
        play.forbid(f"{attacker.name} {hindrance}")
    if forms := game.forms(attack):
        attack = _choose_form(play, attacker, targets, forms, edge)
    if cost := game.attack_cost(fight, attacker.sheet, attack):
        pools.pay(play, attacker, cost)
    outcomes, shared = [], None
    for target in targets:
        strike = Strike(play, attacker, target, attack, odds.weigh, edge, shared)
        if play.events is not None:
            _announce(strike)
        outcomes.append(strike.resolve())
        if attack.fields.get("once"):
            shared = shared or strike.rolled_to_hit
    rolls: dict[Dice, Roll] = {}  # one roll for all, unless a critical hit changes the dice
    for target, outcome in zip(targets, outcomes, strict=True):
        if odds.deals_damage(attack, outcome):
            dice = game.damage_dice(attacker.sheet, attack, outcome)
            roll = rolls.get(dice) or rolls.setdefault(dice, play.roll("damage", attacker, dice, purpose="damage"))
            amount = game.damage_dealt(roll.total, outcome)
            health.hurt(play, target, roll, amount, attack.fields.get("type"), outcome is Outcome.MISS, by=attacker)


def _announce(strike: Strike) -> None:
    vs = strike.play.fight.game.targeted(strike.attack)
    against = f", against {strike.defense_text(vs)}" if vs else ""
    weapon = sheets.attack_title(strike.attack, strike.bonus) + _EDGES[strike.edge]
    strike.play.tell("attack", "{0} attacks {1} with {2}{3}", strike.attacker, strike.target, weapon, against)


def _choose_form(play: Play, attacker: Combatant, targets: Sequence[Combatant], forms: Forms, edge: int) -> Attack:
    fight = play.fight
    cheapest = next(iter(forms.attacks))

    def weigh() -> Mapping[str, Outlook]:
        found = {}
        for option, form in forms.attacks.items():
            each = [odds.outlook(fight, attacker, target, form, edge) for target in targets]
            found[option] = Outlook(Fraction(sum(one.hit for one in each), len(each)), sum(one.damage for one in each))
        return found

    options = {option: option for option in forms.attacks}
    choice = Choice(
        forms.key, attacker, f"{attacker.name}'s {forms.key}", forms.question, options, cheapest, weigh, True
    )
    return forms.attacks[play.table.choose(choice)]


def obstacle(fight: Fight, attacker: Combatant, attack: Attack) -> str | None:
    """Why the attack cannot be made now, to follow the attacker's name."""
    cost = fight.game.attack_cost(fight, attacker.sheet, attack)
    return fight.game.hindrance(attacker.sheet, attack) or pools.shortfall(fight, attacker, cost)


def repertoire(fight: Fight, attacker: Combatant) -> list[Attack]:
    """Every form of every attack."""
    found: list[Attack] = []
    for attack in figures.attacks(fight, attacker):
        forms = fight.game.forms(attack)
        found += forms.attacks.values() if forms else [attack]
    return found


def strongest(fight: Fight, attacker: Combatant, target: Combatant, attacks: Sequence[Attack]) -> Attack | None:
    """Of those that can be paid for, the one with the highest mean damage against the target."""
    affordable = [attack for attack in attacks if not obstacle(fight, attacker, attack)]
    if len(affordable) < 2:
        return affordable[0] if affordable else None
    return max(affordable, key=lambda attack: odds.outlook(fight, attacker, target, attack).damage)
