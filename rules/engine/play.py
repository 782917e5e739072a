"""One action in progress: the fight that it changes, the table that it asks and the events that it tells."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.dice.expressions import Dice
from rules.engine.table import Roll, Table, Throw
from rules.errors import Refusal
from rules.model.encounter import Combatant, Fight


class Event(NamedTuple):
    """Data, so that odds and forecasts pay for no text. Both templates are filled from `values`."""

    kind: str
    template: str
    values: tuple[object, ...]
    public: str  # all that the players may be told; empty for nothing
    by: Combatant | None
    amount: int


@dataclass(slots=True)
class Play:
    fight: Fight
    table: Table
    events: list[Event] | None = None  # None when nobody is listening
    force: bool = False

    def tell(
        self, kind: str, template: str, *values: object, public: str = "", by: Combatant | None = None, amount: int = 0
    ) -> None:
        if self.events is not None:
            self.events.append(Event(kind, template, values, public, by, amount))

    def forbid(self, reason: str) -> None:
        """A game rule is against this, but the GM has the last word."""
        if not self.force:
            raise Refusal(f"{reason}; end the line with force to do it anyway.")
        self.tell("warning", "Forced by the GM: {0}", reason)

    def roll(self, key: str, who: Combatant, dice: Dice, bonus: int = 0, purpose: str = "") -> Roll:
        throw = Throw(key, who, dice, bonus, purpose)
        return self.table.roll(throw) if dice.terms else throw.showing(0)
