"""What a rule may ask, and the table that answers.

Nothing else in a rule is random or interactive, so one function serves live play (`answers`), exact odds (`odds`)
and forecasts (`forecast`).
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple, Protocol

from rules.dice.expressions import Dice
from rules.errors import Refusal
from rules.model.encounter import Combatant
from rules.numbers import Number, added


@dataclass(slots=True)
class Throw:
    """A question that dice answer."""

    key: str
    who: Combatant
    dice: Dice
    bonus: int = 0
    purpose: str = ""  # completes "Ana rolls …"
    plain: bool = False  # nothing is ever added to such a roll
    threshold: bool = False  # all that matters is whether it reaches some number, which spares the odds much work

    @property
    def modifier(self) -> int:
        return self.dice.modifier + self.bonus

    def showing(self, natural: int, faces: Sequence[int] = ()) -> "Roll":
        return Roll(natural + self.dice.modifier + self.bonus, natural, self.dice, faces)


@dataclass(slots=True)
class Roll:
    total: int
    natural: int | None  # what the dice showed; None for an announced total
    dice: Dice
    faces: Sequence[int] = ()

    def __str__(self) -> str:
        if self.natural is None or not self.dice.terms:
            return str(self.total)
        faces = f"[{' '.join(map(str, self.faces))}] " if 1 < len(self.faces) <= 20 else ""
        modifier = self.total - self.natural
        shown = f"{faces}{self.natural}"
        return f"{shown}{added(modifier)} = {self.total}" if modifier else shown


Spent = tuple[tuple[str, int], ...]


class Outlook(NamedTuple):
    hit: Number
    damage: Number
    spent: Mapping[Spent, Number] = MappingProxyType({})  # the chance of each state of the target's pools after it


@dataclass(slots=True)
class Choice:
    """A question with options. No option starts with `n` or `u`, and no two with the same letter."""

    key: str
    who: Combatant
    title: str
    text: str
    options: Mapping[str, str]  # each with its label
    cheapest: str | None = None  # None where the choice is a report of fact
    weigh: Callable[[], Mapping[str, Outlook]] | None = None
    attacking: bool = False  # whether `who` wants more damage or less

    def outlooks(self) -> Mapping[str, Outlook]:
        """What each option leads to; empty if that cannot be known."""
        try:
            return self.weigh() if self.weigh else {}
        except Refusal:
            return {}

    def best(self) -> str | None:
        best, outlooks = self.cheapest, self.outlooks()
        if best is None:
            return None
        for option, outlook in outlooks.items():
            rival = outlooks[best].damage
            if option != best and (outlook.damage > rival if self.attacking else outlook.damage < rival):
                best = option
        return best


Question = Throw | Choice


class Table(Protocol):
    def roll(self, throw: Throw) -> Roll: ...

    def choose(self, choice: Choice) -> str: ...


class Unanswered(Exception):
    """Stops a rule at a question. The rule is run again from the top once there is an answer."""

    def __init__(self, question: Question) -> None:
        self.question = question
