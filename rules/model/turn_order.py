"""How a game orders its turns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from rules.dice.expressions import Dice
from rules.numbers import Number


@dataclass(frozen=True, slots=True)
class TurnOrder:
    """By default everyone rolls once for the fight, and they go from the highest to the lowest."""

    order: Literal["rank", "seats", "alternate", "free"] = "rank"
    has_initiative: bool = True  # whether anything is rolled or dealt
    # The dice and the bonus for a fight and a combatant, where the sheet alone (`Game.initiative`) cannot tell.
    roll: Callable[[Any, Any], tuple[Dice, Number]] | None = None
    cards: int = 0  # the size of the deck that stands in for the dice
    by_side: bool = False
    each_round: bool = False
    low_first: bool = False

    @property
    def is_picked(self) -> bool:
        """Whether the GM says who goes next, so that a place in the roster is no moment in the round."""
        return self.order in ("alternate", "free")
