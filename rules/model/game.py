"""The interface that a game implements. Columns, forms, completion and help are drawn from what it declares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from rules.dice.expressions import D20, Dice, parse_dice
from rules.engine.play import Play
from rules.model.encounter import Attack, Combatant, Fight, Item, Sheet
from rules.model.fields import Field, Fields, Kind, Values, by_name, choice, flag, whole, written
from rules.numbers import Number

if TYPE_CHECKING:
    from rules.combat.strike import Strike


class Outcome(IntEnum):
    MISS = 0
    HIT = 1
    CRITICAL = 2


class Defense(NamedTuple):
    name: str
    label: str
    short: str  # the roster's column head
    stats: tuple[str, ...]  # entering any of these makes the defense more than a guess
    kind: Kind = Kind.WHOLE
    base_stat: str = ""  # takes up the difference when the defense is given by name


class Pool(NamedTuple):
    """Its size is the stat of the same name. What is spent goes to one of its tallies, the first by default."""

    name: str
    short: str
    refill: Literal["turn", "round", "fight", "never"]
    tallies: tuple[str, ...]


class Part(NamedTuple):
    """One term of a figure."""

    value: Number
    label: str = ""
    from_gear: bool = False


@dataclass(frozen=True, slots=True)
class Derived:
    """What a game makes of a sheet."""

    defenses: Mapping[str, list[Part]]
    pools: Mapping[str, int]
    hp: int = 0  # added to the maximum
    reduction: int = 0
    conditions: tuple[str, ...] = ()  # caused by gear
    notes: list[str] = field(default_factory=list)  # shown on the sheet


class GameCommand(NamedTuple):
    """A command of the form `NAME WHO`."""

    name: str
    about: str
    run: Callable[[Play, Combatant], None]


class Forms(NamedTuple):
    """The ways to make one attack, cheapest first, of which the attacker chooses one."""

    key: str
    question: str
    attacks: Mapping[str, Attack]


Cost = Mapping[str, int]  # by tally

REACTIONS = Pool("reactions", "React", "turn", ("reactions",))
_DAMAGE_TYPE = Field("type", Kind.WORD, "damage type, such as fire", is_damage_type=True)
COMMON_STATS = (
    Field("hp", Kind.DICE, "hit points; leave out for one who keeps their own sheet"),
    whole("max_hp", "maximum hit points, if not the same as hp", None, least=1),
    whole("init", "a fixed initiative, instead of a roll", None),
    whole("init_bonus", "added to the initiative roll"),
    Field("gear", Kind.ITEMS, "what is worn"),
)
RARER_STATS = (
    whole("reduction", "taken off all damage", least=0),
    Field("resist", Kind.WORDS, "damage types that are halved", is_damage_type=True),
    Field("immune", Kind.WORDS, "damage types that are ignored", is_damage_type=True),
    Field("vulnerable", Kind.WORDS, "damage types that are doubled", is_damage_type=True),
    flag("auto", "answers its own choices"),
    Field("note", Kind.TEXT, "for the GM's eyes only"),
)
COMMON_ATTACK_FIELDS = (
    whole("bonus", "added to the roll to hit"),
    Field("damage", Kind.DICE, "what a hit deals", "1d4", least=0),
)
RARER_ATTACK_FIELDS = (
    _DAMAGE_TYPE,
    choice("miss", "what a miss deals", ("half", "none"), "none"),
    flag("once", "one roll to hit for all targets"),
)
_NEGATIVE_HP = choice("negative_hp", "on lets HP fall below 0", ("off", "on"), "off", yes="on", no="off")
_REFRESH = choice("reactions_refresh", "refill at the start of one's turn, or of the round", ("turn", "round"), "turn")


class Game(ABC):
    """A game. Its methods are pure; those that take a `Play` or a `Strike` may ask the table."""

    key: str
    title: str
    source: str | None = None  # the rules file, for a game that is one
    sample: str = ""  # command lines that set up a fight to learn from
    defenses: tuple[Defense, ...]
    pools: tuple[Pool, ...]
    slots: tuple[str, ...]  # each holds one item
    catalogue: tuple[Item, ...]
    own_stats: tuple[Field, ...]
    own_attack_fields: tuple[Field, ...]
    own_gear_fields: tuple[Field, ...]
    own_house_rules: tuple[Field, ...] = ()
    wear_flags: tuple[Field, ...] = ()  # said when equipping, and kept with the worn item
    commands: tuple[GameCommand, ...] = ()
    default_attack = Attack("Strike")
    condition_notes: Mapping[str, str] = {}  # what a condition forbids, for the sheet
    returned_at_end: tuple[str, ...] = ()  # tallies that `end` clears
    house: Values  # every house rule's value; see `under`

    @abstractmethod
    def derive(self, sheet: Sheet) -> Derived:
        """Called once per sheet. Conditions, figures given by name and the `reduction` stat are added later."""

    @abstractmethod
    def contest(self, strike: "Strike") -> Outcome:
        """Decides an attack on one target. It may spend the target's pools, and must not look at HP but for `down`."""

    @abstractmethod
    def targeted(self, attack: Attack) -> str | None:
        """The defense that the attack is against; None if that is chosen later."""

    def initiative(self, sheet: Sheet) -> tuple[Dice, int]:
        return D20, sheet.stats.get("init_bonus", 0)

    def attack_fault(self, attack: Attack) -> str | None:
        """Why no one could make this attack. Raise `Refusal` instead if it lacks a field that it needs."""
        return None

    def hindrance(self, sheet: Sheet, attack: Attack) -> str | None:
        """Why this sheet cannot make the attack, to follow its owner's name."""
        return None

    def forms(self, attack: Attack) -> Forms | None:
        return None

    def attack_cost(self, fight: Fight, sheet: Sheet, attack: Attack) -> Cost:
        return {}

    def damage_dice(self, sheet: Sheet, attack: Attack, outcome: Outcome) -> Dice:
        return parse_dice(attack.fields.get("damage", "1d4"))

    def damage_dealt(self, rolled: int, outcome: Outcome) -> int:
        """Before the target's halving and reduction."""
        return rolled

    def check_item(self, item: Item) -> None:
        """Raises `Refusal` if the item lacks a field that it needs."""
        return

    def slot(self, item: Item) -> str:
        return str(item.fields.get("slot", self.slots[0]))

    def item_effects(self, sheet: Sheet, item: Item) -> list[str]:
        """What the item does for the sheet's owner."""
        return [f"{name} {written(value)}" for name, value in item.fields.items() if name != "slot"]

    def item_facts(self, item: Item) -> list[str]:
        """What else the gear list says of it."""
        return [self.slot(item)]

    def describe_item(self, item: Item) -> str:
        return ", ".join([*self.item_effects(Sheet(), item), *self.item_facts(item)])

    def wear_fault(self, sheet: Sheet, item: Item) -> str | None:
        """Why the item cannot be worn, to follow its wearer's name."""
        return None

    def wear_warning(self, sheet: Sheet, item: Item) -> str | None:
        """In a word or two, what wearing it would cost besides the conditions that it causes."""
        return None

    def swap_cost(self, fight: Fight, pieces: int) -> Cost:
        """For putting on or taking off so many pieces."""
        return {}

    def under(self, house_rules: Values) -> Self:
        """This game with those house rules."""
        house = {name: house_rules.get(name, rule.default) for name, rule in self.house_rules.items()}
        if house == getattr(self, "house", None):
            return self
        ruled = copy(self)
        ruled.house = house
        return ruled

    @cached_property
    def defense_by_name(self) -> dict[str, Defense]:
        return {defense.name: defense for defense in self.defenses}

    @cached_property
    def pool_by_tally(self) -> dict[str, Pool]:
        return {name: pool for pool in self.pools for name in (pool.name, *pool.tallies)}

    @cached_property
    def column_heads(self) -> list[str]:
        return [each.short for each in self.defenses] + [each.short for each in self.pools]

    @cached_property
    def stats(self) -> Fields:
        figures = (Field(each.name, each.kind, f"{each.label} as printed, gear included") for each in self.defenses)
        return by_name(*COMMON_STATS, *self.own_stats, *figures, *RARER_STATS)

    @cached_property
    def attack_fields(self) -> Fields:
        return by_name(*COMMON_ATTACK_FIELDS, *self.own_attack_fields, *RARER_ATTACK_FIELDS)

    @cached_property
    def gear_fields(self) -> Fields:
        return by_name(*self.own_gear_fields)

    @cached_property
    def effect_fields(self) -> Fields:
        """What a condition can do."""
        return by_name(
            whole("attack", "added to the bearer's rolls to hit"),
            *(Field(each.name, each.kind, f"added to {each.label}") for each in self.defenses),
            Field("damage", Kind.DICE, "dealt as each of the bearer's turns starts", least=0),
            _DAMAGE_TYPE,
        )

    @cached_property
    def house_rules(self) -> Fields:
        refresh = (_REFRESH,) if any(pool.name == "reactions" and pool.refill == "turn" for pool in self.pools) else ()
        return by_name(*self.own_house_rules, *refresh, _NEGATIVE_HP)

    def stat(self, sheet: Sheet, name: str) -> int:
        value: int = sheet.stats.get(name, self.stats[name].default)
        return value
