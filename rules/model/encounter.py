"""The state of a fight.

Only `Fight` and `Combatant` are changed in place. Whatever they hold is replaced instead, so copies are cheap.
The field names and defaults here are the save format: see docs/saves.md before changing one.
"""

from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Literal

from rules.model.fields import Values

if TYPE_CHECKING:
    from rules.model.game import Game

Side = Literal["party", "foe"]
DiceMode = Literal["players", "auto", "manual"]
Place = tuple[int, ...]  # sorts into turn order


@dataclass(frozen=True)
class Item:
    name: str
    fields: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Attack:
    name: str
    fields: Values = field(default_factory=dict)

    @cached_property
    def signature(self) -> str:
        return repr(self.fields)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Hashed by identity, so that what is derived from it can be cached."""

    stats: Values = field(default_factory=dict)
    given: dict[str, int | str] = field(default_factory=dict)  # what a defense given by name adds to its formula
    gear: tuple[Item, ...] = ()
    attacks: tuple[Attack, ...] = ()

    @cached_property
    def signature(self) -> str:
        """Equal for sheets that fight alike."""
        stats = {name: value for name, value in self.stats.items() if name not in ("init", "note")}
        return repr((stats, self.given, self.gear))


@dataclass(frozen=True, slots=True)
class Timer:
    """Runs out at the start or end of a turn of `of`; with nobody to tie it to, at `place` in `round`."""

    of: int | None = None
    edge: Literal["start", "end"] = "start"
    turns: int = 0
    round: int = 0
    place: Place = ()


@dataclass(frozen=True, slots=True)
class Condition:
    name: str
    effects: Values = field(default_factory=dict)
    timer: Timer | None = None


@dataclass(slots=True)
class Combatant:
    id: int
    name: str
    sheet: Sheet
    side: Side = "foe"
    base_hp: int | None = None  # the maximum without gear; None for one who keeps their own sheet
    hp: int | None = None
    temp_hp: int = 0
    taken: int = 0  # the tally of one who keeps their own sheet
    wounded: bool = False
    spent: dict[str, int] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    initiative: int | None = None
    place: Place = ()
    group: int | None = None
    acted: int = 0  # the last round in which it had its turn
    delayed: bool = False
    surprised: bool = False
    marker: bool = False
    numbered: bool = False  # its number was given to it as a copy, and is not part of its name
    hidden: bool = False
    benched: bool = False
    alias: str = ""  # what the players know it as; empty until they have seen it

    @property
    def down(self) -> bool:
        return self.hp is not None and self.hp <= 0

    @property
    def secret(self) -> bool:
        return self.hidden or self.benched

    @property
    def standing(self) -> bool:
        """On the field, able to fight and to be fought."""
        return not (self.down or self.benched or self.marker)

    def copy(self) -> "Combatant":
        return Combatant(*_combatant_values(self))


@dataclass(frozen=True, slots=True)
class Move:
    who: int
    where: Literal["before", "after"]
    other: int


@dataclass(slots=True)
class FightState:
    """All that is saved of a fight besides its combatants."""

    round: int = 0
    active: int | None = None
    begun: bool = False  # set-up is over, for good
    dice: DiceMode = "players"
    house_rules: Values = field(default_factory=dict)
    items: tuple[Item, ...] = ()
    serial: int = 0  # the last number given to a combatant
    numbers: dict[str, int] = field(default_factory=dict)  # the highest given to copies of each name
    moves: tuple[Move, ...] = ()  # made before `start`, and made again once initiative is rolled
    seen_round: int = 0
    seen_active: int | None = None
    seen_numbers: dict[str, int] = field(default_factory=dict)
    secret_names: tuple[str, ...] = ()  # names whose copies the players count for themselves
    met: tuple[int, ...] = ()  # those whom the players had seen when the fight last ended
    met_numbers: dict[str, int] = field(default_factory=dict)  # `seen_numbers` at that time


@dataclass(slots=True, kw_only=True)
class Fight(FightState):
    game: "Game"  # under this fight's house rules
    combatants: list[Combatant] = field(default_factory=list)  # in turn order

    @classmethod
    def of(cls, state: FightState, game: "Game", combatants: list[Combatant]) -> "Fight":
        return cls(*_state_values(state), game=game, combatants=combatants)

    def copy(self) -> "Fight":
        return Fight.of(self, self.game, [each.copy() for each in self.combatants])

    @property
    def stage(self) -> str:
        return f"Round {self.round}" if self.round else "Set-up"

    def find(self, wanted: int | None) -> Combatant | None:
        for each in self.combatants:
            if each.id == wanted:
                return each
        return None

    def sort(self) -> None:
        self.combatants.sort(key=attrgetter("place", "id"))

    def next_serial(self) -> int:
        self.serial += 1
        return self.serial


_combatant_values = attrgetter(*(each.name for each in fields(Combatant)))
_state_values = attrgetter(*(each.name for each in fields(FightState)))
