"""The attack roll and reactions of a game from a rules file."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rules.combat.strike import Strike
from rules.dice.expressions import Dice
from rules.engine.table import Roll, Throw
from rules.errors import Refusal, listed
from rules.games.custom import schema
from rules.games.custom.declarations import at, dice_at, word_of
from rules.games.custom.formula import Formula, Lookup, Vocabulary
from rules.model import figures
from rules.model.encounter import Attack, Combatant, Sheet
from rules.model.game import Outcome
from rules.numbers import Number, shown, signed


@dataclass(frozen=True)
class Reaction:
    key: str
    rule: schema.ReactionRule
    condition: Formula
    cost: dict[str, Formula]
    dice: Dice | None
    bonus: Formula
    against: Formula | None


def read_cost(key: str, declared: dict[str, str], pools: list[str], vocabulary: Vocabulary) -> dict[str, Formula]:
    for name in declared:
        with at(f"{key}.{name[:40]}"):
            if name.lower() not in pools:
                raise Refusal(f"this is an unknown pool; {f'use {listed(pools)}, or ' * bool(pools)}add it to [pools].")
    return {name.lower(): Formula(f"{key}.{name}", text, vocabulary) for name, text in declared.items()}


def price(cost: dict[str, Formula], lookup: Lookup) -> dict[str, int]:
    amounts = {name: math.floor(formula(lookup)) for name, formula in cost.items()}
    return {name: amount for name, amount in amounts.items() if amount > 0}


class AttackRules:
    def __init__(
        self,
        file: schema.RulesFile,
        vocabulary: Vocabulary,
        sheet_values: Callable[[Sheet], dict[str, Any]],
        attack_value: Callable[[Attack, str], Any],
    ) -> None:
        self._rule = rule = file.attack
        self._sheet_values, self._attack_value = sheet_values, attack_value
        self._over = rule.direction == "over"
        self._dice = dice_at("attack.roll", rule.roll)
        for key in ("always_miss", "always_hit", "critical"):
            if any(not self._dice.least <= natural <= self._dice.most for natural in getattr(rule, key)):
                raise Refusal(f"attack.{key}: {self._dice.thrown} shows {self._dice.least} to {self._dice.most} only.")
        if not file.defenses and rule.against == "defense":
            raise Refusal('attack.against: say what the roll must beat, such as "skill", or add [defenses].')
        self._bonus = Formula("attack.bonus", rule.bonus, vocabulary)
        self._against = Formula("attack.against", rule.against, vocabulary)
        for name in self._against.names.intersection(map(str.lower, file.defenses)):
            raise Refusal(f"attack.against: say whose {name} it is: defense, target.{name} or attacker.{name}.")
        if set(rule.always_hit) & set(rule.always_miss):
            raise Refusal("attack.always_hit: a roll is in always_miss too; keep it in one.")
        if len(file.reactions) > 8:
            raise Refusal("reactions: a game has at most 8.")
        pools = [name.lower() for name in file.pools]
        self._reactions = [self._reaction(name, each, vocabulary, pools) for name, each in file.reactions.items()]

    def _reaction(self, name: str, rule: schema.ReactionRule, vocabulary: Vocabulary, pools: list[str]) -> Reaction:
        with at("reactions"):
            key = f"reactions.{word_of(name)}"
        if rule.effect == "avoid" and (rule.roll is None) != (rule.against is None):
            raise Refusal(f"{key}: give both roll and against, or neither for a reaction that always works.")
        if rule.effect != "avoid" and (rule.against or rule.direction):
            raise Refusal(f'{key}: against and direction go only with effect = "avoid".')
        if rule.effect != "avoid" and not rule.roll and rule.bonus == "0":
            raise Refusal(f"{key}: give it a roll or a bonus.")
        if rule.effect == "replace" and not self._over:
            raise Refusal(f'{key}.effect: "replace" needs an attack that rolls over; use "avoid" or "add".')
        with_roll = Vocabulary([*vocabulary.numbers, "roll"], vocabulary.words, vocabulary.open_ended)
        return Reaction(
            word_of(name),
            rule,
            Formula(f"{key}.condition", rule.condition, vocabulary),
            read_cost(f"{key}.cost", rule.cost, pools, vocabulary),
            dice_at(f"{key}.roll", rule.roll) if rule.roll else None,
            Formula(f"{key}.bonus", rule.bonus, vocabulary),
            Formula(f"{key}.against", rule.against, with_roll) if rule.against else None,
        )

    def contest(self, strike: Strike) -> Outcome:
        rule, vs = self._rule, strike.play.fight.game.targeted(strike.attack)
        attacker = self._lookup(strike, strike.attacker, vs)
        reaction = self._offer(strike, "attacked", vs)

        # Rolling under, a bonus raises the number to stay under instead of the roll.
        bonus = strike.bonus + math.floor(self._bonus(attacker))
        roll = strike.roll_to_hit(self._dice, bonus if self._over else 0, high_is_good=self._over)
        if roll.natural in rule.always_miss:
            return strike.because(Outcome.MISS, f"natural {roll.natural}")
        hit = Outcome.CRITICAL if roll.natural in rule.critical else Outcome.HIT
        critical = ", a critical hit" if hit is Outcome.CRITICAL else ""
        if roll.natural in rule.always_hit:
            return strike.because(hit, f"natural {roll.natural}{critical}")

        needed = None if self._is_unknown(strike, vs) else self._against(attacker) + (0 if self._over else bonus)
        plain = vs is not None and self._against.text == "defense" and self._over
        label = strike.label(vs) if vs and (plain or needed is None) else "a target of"
        if reaction is None and self._hits(strike, roll, needed, label):
            reaction = self._offer(strike, "hit", vs, roll)
            if reaction is None:
                return strike.against(hit, roll, label, _text(needed) + critical)
        if reaction is None:
            return strike.against(Outcome.MISS, roll, label, needed)

        verb = reaction.key.replace("_", " ")
        if reaction.rule.effect == "avoid":
            if reaction.rule.when == "attacked" and not self._hits(strike, roll, needed, label):
                return strike.against(Outcome.MISS, roll, label, needed)
            if self._avoids(strike, reaction, vs, roll):
                return strike.because(Outcome.MISS, f"{roll}, avoided by the {verb}")
            return strike.against(hit, roll, label, _text(needed) + critical)
        answer = self._react(strike, reaction, vs, f"to {verb} {roll.total}")
        if reaction.rule.effect == "replace":
            needed, label = answer.total, f"the {verb}'s"
        elif needed is None:
            label = f"{label} {signed(answer.total)}"
        else:
            needed += answer.total if self._over else -answer.total
        hits = self._hits(strike, roll, needed, label)
        strike.tell_reaction(verb, answer, worked=not hits)
        return strike.against(hit if hits else Outcome.MISS, roll, label, _text(needed) + critical * hits)

    def _is_unknown(self, strike: Strike, vs: str | None) -> bool:
        names = self._against.names
        if "defense" in names and vs and strike.defense(vs) is None:
            return True
        return strike.target.hp is None and any(name.startswith("target.") for name in names)

    def _hits(self, strike: Strike, roll: Roll, needed: Number | None, label: str) -> bool:
        if needed is None:
            return strike.reported_hit(roll, "defense" if label == "a target of" else label)
        if roll.total == needed:
            return self._rule.ties == "attacker"
        return (roll.total > needed) == self._over

    def _offer(self, strike: Strike, when: str, vs: str | None, roll: Roll | None = None) -> Reaction | None:
        """The first reaction that the target takes. There is at most one to an attack."""
        for reaction in self._reactions:
            defender = self._lookup(strike, strike.target, vs)
            if reaction.rule.when == when and reaction.condition(defender):
                offer, bonus = reaction.key.replace("_", " ").capitalize(), math.floor(reaction.bonus(defender))
                if reaction.dice:
                    offer += f", {reaction.dice.plus(bonus)}"
                elif reaction.rule.effect != "avoid":
                    offer += f", {signed(bonus)}"
                if reaction.against and (roll or "roll" not in reaction.against.names):
                    offer += f", {self._needed(strike, reaction, vs, roll)[2]}"
                if roll:
                    strike.play.tell("note", "{0} would hit {1}", roll, strike.target)
                if strike.offer_reaction(reaction.key, offer, price(reaction.cost, defender), None if roll else vs):
                    return reaction
        return None

    def _react(self, strike: Strike, reaction: Reaction, vs: str | None, purpose: str) -> Roll:
        bonus = math.floor(reaction.bonus(self._lookup(strike, strike.target, vs)))
        throw = Throw(f"{reaction.key}_roll", strike.target, reaction.dice or Dice(()), bonus, purpose, threshold=True)
        return strike.roll(throw) if reaction.dice else throw.showing(0)

    def _avoids(self, strike: Strike, reaction: Reaction, vs: str | None, attack_roll: Roll) -> bool:
        verb = reaction.key.replace("_", " ")
        if reaction.against is None:
            strike.play.tell("block", "{0}'s {1} works", strike.target, verb)
            return True
        needed, over, needing = self._needed(strike, reaction, vs, attack_roll)
        roll = self._react(strike, reaction, vs, f"to {verb}, {needing}")
        worked = roll.total >= needed if over else roll.total <= needed
        strike.tell_reaction(verb, roll, worked, f", {needing}")
        return worked

    def _needed(
        self, strike: Strike, reaction: Reaction, vs: str | None, roll: Roll | None
    ) -> tuple[Number, bool, str]:
        """To avoid the attack: the number, whether to roll over it, and both in words."""
        assert reaction.against
        defender = self._lookup(strike, strike.target, vs)
        needed = reaction.against(lambda name: roll.total if roll and name == "roll" else defender(name))
        over = (reaction.rule.direction or self._rule.direction) == "over"
        return needed, over, f"needing {shown(needed)} or {'more' if over else 'less'}"

    def _lookup(self, strike: Strike, subject: Combatant, vs: str | None) -> Lookup:
        """A name without a prefix belongs to `subject`."""

        def value(name: str) -> Any:
            who, (prefix, dot, rest) = subject, name.partition(".")
            if dot and prefix == "attack":
                return self._attack_value(strike.attack, rest)
            if dot and prefix != "has":
                who, name = strike.attacker if prefix == "attacker" else strike.target, rest
            elif name == "vs":
                return vs
            elif name == "defense":
                who, name = strike.target, str(vs)
            if name.startswith("has."):
                return any(each.name.replace(" ", "_") == name[4:] for each in who.conditions)
            found = self._sheet_values(who.sheet)[name]
            is_defense = name in strike.play.fight.game.defense_by_name
            return found + figures.modifier(who, name) if is_defense else found

        return value


def _text(needed: Number | None) -> str:
    return "?" if needed is None else shown(needed)
