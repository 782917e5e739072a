"""A question that dice answer, and its answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rules.dice.expressions import Dice
from rules.model.encounter import Combatant
from rules.numbers import added


@dataclass(slots=True)
class Throw:
    key: str
    who: Combatant
    dice: Dice
    bonus: int = 0
    purpose: str = ""  # completes "Ana rolls …"
    at: Combatant | None = None  # whose name completes the purpose
    plain: bool = False  # nothing is ever added to such a roll
    announced: bool = False  # only its player knows the bonus, so it is always asked, as a total
    guessed: bool = False  # no bonus was entered for it, so a total may well be beyond the dice
    special: tuple[int, ...] = ()  # what the dice can show that the game treats specially
    extra: Dice | None = None  # dice that conditions add, which an announced total holds already
    bonuses: Mapping[str, Dice] | None = None  # where those come from, by condition

    @property
    def modifier(self) -> int:
        return self.dice.modifier + self.bonus

    @property
    def formula(self) -> str:
        """All that a total holds: `d20 + 5 + 1d4 (bless)`."""
        pieces = [self.dice.plus(self.bonus)]
        for name, dice in (self.bonuses or {}).items():
            if dice.terms:
                pieces += [*(f"{'+' if term.sign > 0 else '-'} {term}" for term in dice.terms), f"({name})"]
        return " ".join(pieces)

    def showing(self, natural: int, faces: Sequence[int] = ()) -> "Roll":
        return Roll(natural + self.dice.modifier + self.bonus, natural, self.dice, faces)

    def special_needed_for(self, total: int) -> int | None:
        """The special roll without which this total cannot be reached, if there is one."""
        least, most = (self.extra.least, self.extra.most) if self.extra else (0, 0)
        lowest = max(self.dice.least, total - self.modifier - most)
        highest = min(self.dice.most, total - self.modifier - least)
        return lowest if lowest == highest and lowest in self.special else None


@dataclass(slots=True, eq=False)
class Roll:
    """Ask `reaches` and `shows` where they will do: odds then follow two cases instead of every total."""

    total: int
    natural: int | None  # what the dice showed; None for an announced total
    dice: Dice
    faces: Sequence[int] = ()
    bare: bool = False  # a total typed without saying so, which may hide a special roll

    def reaches(self, number: int) -> bool:
        return self.total >= number

    def shows(self, natural: int) -> bool:
        return self.natural == natural

    def plus(self, amount: int) -> "Roll":
        return Roll(self.total + amount, self.natural, self.dice, self.faces) if amount else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Roll) and (self.total, self.natural) == (other.total, other.natural)

    def __hash__(self) -> int:
        return hash((self.total, self.natural))

    def __str__(self) -> str:
        if self.natural is None or not self.dice.terms:
            return str(self.total)
        faces = f"[{' '.join(map(str, self.faces))}] " if 1 < len(self.faces) <= 20 else ""
        modifier = self.total - self.natural
        shown = f"{faces}{self.natural}"
        return f"{shown}{added(modifier)} = {self.total}" if modifier else shown
