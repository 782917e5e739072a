"""A GM's own game, from one TOML file."""

import math
from collections.abc import Iterable
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

from rules.combat.ruleset import Ruleset
from rules.dice.expressions import Dice
from rules.engine.moments import Outcome, Strike
from rules.engine.play import Play
from rules.engine.rules import Trigger, critical_and_least
from rules.errors import Refusal
from rules.games.custom import schema
from rules.games.custom.attack import AttackRules, price, read_cost
from rules.games.custom.declarations import Names, at, dice_at, read_item, word_of
from rules.games.custom.formula import Formula, Lookup, Vocabulary
from rules.games.custom.turn_order import read_turns
from rules.model.abilities import Ability
from rules.model.encounter import Combatant, Fight
from rules.model.entries import Entry, Sheet
from rules.model.fields import Field, Kind, Values, choice, whole
from rules.model.game import Defense, Derived, Summand
from rules.model.tracks import Cost, simple_track
from rules.numbers import exact
from rules.text import clean_name, fold

_CODED_GAMES = ("trinity", "sophia", "markhor")


class CustomGame(Ruleset):
    def __init__(self, source: str) -> None:
        file, names = schema.read(source), Names()
        self.source, self.sample, self._damage = source, file.sample, file.damage
        with at("name"):
            self.key = fold(clean_name(file.name))
            if self.key in _CODED_GAMES:
                raise Refusal(f"{self.key} is a built-in game; choose another name.")
        with at("title"):
            self.title = clean_name(file.title or file.name)
        self._stats = (*names.fields("stats", file.stats), whole("init_bonus", ""))
        self._read_gear(file, names)
        vocabulary = self._read_figures(file, names)
        self._read_attack(file, names, vocabulary)
        self.turn_order = read_turns(file.turns, source, vocabulary, lambda _, who, name: self._values(who.sheet)[name])
        self._values = lru_cache(maxsize=4096)(self._evaluate)

    def _read_gear(self, file: schema.RulesFile, names: Names) -> None:
        with at("gear.slots"):
            self.slots = tuple(dict.fromkeys(word_of(slot) for slot in file.gear.slots)) or ("armor",)
        self._modifiers = names.fields("gear.fields", file.gear.fields)
        for each in self._modifiers:
            if each.kind is Kind.CHOICE:
                raise Refusal(f"gear.fields.{each.name}: gear fields are added up, so give a number or false.")
        self.own_gear_fields = (choice("slot", "where it is worn", self.slots, self.slots[0]), *self._modifiers)
        self.catalogue = tuple(read_item(name, each, self.gear_fields) for name, each in file.items.items())

    def _read_figures(self, file: schema.RulesFile, names: Names) -> Vocabulary:
        sections = {"values": file.values, "defenses": file.defenses}
        texts = {names.claim(part, name): (part, each[name]) for part, each in sections.items() for name in each}
        words = {each.name: each.choices for each in self._stats if each.choices}
        numbers = [*(each.name for each in (*self._stats, *self._modifiers) if not each.choices), *texts]
        vocabulary = Vocabulary(numbers, words)
        formulas = {name: Formula(f"{part}.{name}", text, vocabulary) for name, (part, text) in texts.items()}
        self._formulas, self._roots = _in_order(formulas)
        self.defenses = tuple(self._defense(typed) for typed in file.defenses)
        self._terms = {each.name: formulas[each.name].terms() for each in self.defenses}
        self._sizes = {
            names.claim("pools", name): Formula(f"pools.{name}.size", rule.size, vocabulary)
            for name, rule in file.pools.items()
        }
        self.pools = tuple(
            simple_track(name.lower(), name[:5].title(), rule.refill) for name, rule in file.pools.items()
        )
        self.spent_freely = tuple(self._sizes)  # the file says when they are spent
        sizes = (whole(name, f"size of the pool, if not {each.text}", None, 0) for name, each in self._sizes.items())
        self.own_stats = (*self._stats[:-1], *sizes)
        self._initiative = dice_at("initiative.roll", file.initiative.roll, fixed_allowed=True)
        self._initiative_bonus = Formula("initiative.bonus", file.initiative.bonus, vocabulary)
        self._reduction = Formula("damage.reduction", file.damage.reduction, vocabulary)
        self._hp_bonus = Formula("hp.bonus", file.hp.bonus, vocabulary)
        return vocabulary

    def _defense(self, typed: str) -> Defense:
        """Two letters are taken for an abbreviation, and a name with capitals is shown as it is."""
        name = typed.lower()
        label = (typed if typed != name else name.upper() if len(name) <= 2 else name.title()).replace("_", " ")
        return Defense(name, label, label[:5], tuple(self._roots[name]), Kind.DECIMAL)

    def _read_attack(self, file: schema.RulesFile, names: Names, sheet: Vocabulary) -> None:
        own = names.fields("attack.fields", file.attack.fields)
        defenses = tuple(each.name for each in self.defenses)
        vs = (choice("vs", "the defense attacked", defenses, defenses[0]).shown_as("Against"),) if defenses else ()
        self.own_ability_fields = (*vs, *own)
        alone = Vocabulary(
            [*sheet.numbers, *(f"attack.{each.name}" for each in own if not each.choices)],
            sheet.words | {f"attack.{each.name}": each.choices for each in own if each.choices},
        )
        self._damage_bonus = Formula("damage.bonus", file.damage.bonus, alone)
        self._cost = read_cost("attack.cost", file.attack.cost, list(self._sizes), alone)
        sides = ("attacker.", "target.")
        both = Vocabulary(
            [*alone.numbers, *["defense"] * bool(defenses), *(side + name for side in sides for name in sheet.numbers)],
            alone.words
            | {side + name: words for side in sides for name, words in sheet.words.items()}
            | ({"vs": defenses} if defenses else {}),
            ("has.", "attacker.has.", "target.has."),
        )
        self._attack = AttackRules(file, both, lambda each: self._values(each), self._attack_value)

    def _evaluate(self, sheet: Sheet) -> dict[str, Any]:
        values = {each.name: _value(each, sheet.stats) for each in self._stats}
        for each in self._modifiers:
            values[each.name] = sum(_value(each, item.fields) for item in sheet.gear)
        for name, formula in self._formulas.items():
            values[name] = formula(values.__getitem__) + exact(sheet.given.get(name, 0))
        return values

    def _attack_value(self, attack: Entry, name: str) -> Any:
        return _value(self.ability_fields[name], attack.fields)

    def _with_attack(self, sheet: Sheet, attack: Entry) -> Lookup:
        values = self._values(sheet)
        return lambda name: self._attack_value(attack, name[7:]) if name.startswith("attack.") else values[name]

    def derive(self, sheet: Sheet) -> Derived:
        lookup = self._values(sheet).__getitem__
        self.initiative(sheet)  # a fault in it should show now, not at the start
        gear_names = {each.name for each in self._modifiers}
        defenses = {
            name: [
                Summand(sign * term(lookup), term.text if term.names else "", bool(self._roots_of(term) & gear_names))
                for sign, term in terms
            ]
            for name, terms in self._terms.items()
        }
        sizes = {name: sheet.stats.get(name, max(0, math.floor(size(lookup)))) for name, size in self._sizes.items()}
        hp, reduction = math.floor(self._hp_bonus(lookup)), max(0, math.floor(self._reduction(lookup)))
        return Derived(defenses, sizes, hp, reduction)

    def _roots_of(self, formula: Formula) -> set[str]:
        return {root for name in formula.names for root in self._roots.get(name, [name])}

    def own_triggers(self, sheet: Sheet) -> Iterable[Trigger[Any]]:
        return self._attack.reactions

    def roll_to_hit(self, play: Play, strike: Strike) -> Strike:
        return self._attack.roll_to_hit(play, strike)

    def judge(self, play: Play, strike: Strike) -> Strike:
        return self._attack.judge(play, strike)

    def targeted(self, attack: Entry) -> str | None:
        return attack.fields.get("vs", self.defenses[0].name) if self.defenses else None

    def initiative(self, sheet: Sheet) -> tuple[Dice, int]:
        bonus = math.floor(self._initiative_bonus(self._values(sheet).__getitem__))
        counted_already = "init_bonus" in self._roots_of(self._initiative_bonus)
        return self._initiative, bonus + (0 if counted_already else self.stat(sheet, "init_bonus"))

    def cost(self, fight: Fight, who: Combatant, ability: Ability) -> Cost:
        return price(self._cost, self._with_attack(who.sheet, ability.entry)) if self._cost else {}

    def damage_dice(self, strike: Strike) -> list[Dice]:
        first, *others = super().damage_dice(strike)
        bonus = math.floor(self._damage_bonus(self._with_attack(strike.source.sheet, strike.ability.entry)))
        dice = [first + Dice((), bonus), *others]
        is_twice = strike.outcome is Outcome.CRITICAL and self._damage.critical == "dice_twice"
        return [each.twice() for each in dice] if is_twice else dice

    def damage_dealt(self, amounts: list[int], strike: Strike) -> list[int]:
        return critical_and_least(amounts, strike.outcome, self._damage.critical == "double", self._damage.minimum)


def _value(field: Field, values: Values) -> Any:
    value = values.get(field.name, field.default)
    return exact(value) if field.kind is Kind.DECIMAL else value


def _in_order(formulas: dict[str, Formula]) -> tuple[dict[str, Formula], dict[str, set[str]]]:
    """Each formula after those it uses; and for each, the stats and gear fields that it comes down to."""
    try:
        order = list(TopologicalSorter({name: each.names for name, each in formulas.items()}).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise Refusal(f"{formulas[cycle[0]].key}: these form a cycle: {' → '.join(cycle)}; break it.") from None
    roots: dict[str, set[str]] = {}
    for name in filter(formulas.__contains__, order):
        roots[name] = {root for used in formulas[name].names for root in roots.get(used, [used])}
    return {name: formulas[name] for name in roots}, roots
