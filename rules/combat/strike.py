"""One attack on one target: what a game's `contest` works with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from rules.combat import pools
from rules.dice.expressions import Dice
from rules.engine.play import Play
from rules.engine.table import Choice, Outlook, Roll, Throw
from rules.model import figures
from rules.model.encounter import Attack, Combatant
from rules.model.game import Cost, Outcome
from rules.numbers import Number

Answers = tuple[int | str | tuple[int], ...]  # an option, what the dice showed, or (an announced total,)
Weigher = Callable[["Strike", Answers, tuple[str, ...]], Mapping[str, Outlook]]

_VERDICTS = {
    Outcome.MISS: ("miss", "{0} misses {1}: {2}", "{0} misses {1}"),
    Outcome.HIT: ("hit", "{0} hits {1}: {2}", "{0} hits {1}"),
    Outcome.CRITICAL: ("hit", "{0} hits {1}: {2}", "{0} hits {1}"),
}
_AGAINST = {outcome: (kind, gm + " against {3} {4}", public) for outcome, (kind, gm, public) in _VERDICTS.items()}


@dataclass(slots=True)
class Strike:
    play: Play
    attacker: Combatant
    target: Combatant
    attack: Attack
    weigher: Weigher
    edge: int = 0  # 1 for advantage, -1 for disadvantage
    shared: tuple[Roll, int] | None = None  # with `once`: the first target's roll, and the bonus in it
    # What the odds need to play the strike again from its start:
    answers: Answers = ()
    spent_before: dict[str, int] = field(default_factory=dict)
    rolled_to_hit: tuple[Roll, int] | None = None

    def resolve(self) -> Outcome:
        self.spent_before = self.target.spent
        return self.play.fight.game.contest(self)

    @property
    def bonus(self) -> int:
        """The attack's own bonus, with the attacker's conditions."""
        return int(self.attack.fields.get("bonus", 0) + figures.modifier(self.attacker, "attack"))

    def defense(self, name: str) -> Number | None:
        return figures.defense(self.play.fight, self.target, name)

    def label(self, name: str) -> str:
        return self.play.fight.game.defense_by_name[name].label

    def defense_text(self, name: str) -> str:
        return f"{self.label(name)} {figures.defense_text(self.play.fight, self.target, name)}"

    def roll_to_hit(self, dice: Dice, bonus: int, high_is_good: bool = True) -> Roll:
        if self.shared:
            first, first_bonus = self.shared
            return Roll(first.total - first_bonus + bonus, first.natural, first.dice, first.faces)
        if self.edge:
            dice = dice.with_edge(self.edge if high_is_good else -self.edge)
        roll = self.roll(Throw("attack", self.attacker, dice, bonus, f"to hit {self.target.name}"))
        self.rolled_to_hit = roll, bonus
        return roll

    def roll(self, throw: Throw) -> Roll:
        roll = self.play.table.roll(throw)
        self.answers += ((roll.total,) if roll.natural is None else roll.natural,)
        return roll

    def choose(self, key: str, who: Combatant, title: str, text: str, options: Mapping[str, str], cheapest: str) -> str:
        weigh = partial(self.weigher, self, self.answers, tuple(options))
        attacking = who is self.attacker
        option = self.play.table.choose(Choice(key, who, title, text, options, cheapest, weigh, attacking))
        self.answers += (option,)
        return option

    def offer_reaction(self, key: str, offer: str, cost: Cost, vs: str | None = None) -> bool:
        """Asks the target, and pays if they agree. `vs` is the defense still to be rolled against, if any."""
        fight, target = self.play.fight, self.target
        verb = key.replace("_", " ")
        reason = "is down" if target.down else pools.shortfall(fight, target, cost)
        if reason:
            self.play.tell("note", "{0} cannot {1}: {2}", target, verb, "surprised" if target.surprised else reason)
            return False
        text, take = "", "take it"
        if self.play.events is not None:
            price = " and ".join(f"{n} of {pools.ready(fight, target, name)} {name}" for name, n in cost.items())
            text = f"{offer}? Costs {price or 'nothing'}."
            take = f"take it on {self.defense_text(vs)}" if vs else "take the hit"
        if self.choose(key, target, f"{target.name} can react", text, {"yes": verb, "take": take}, "take") == "take":
            return False
        pools.pay(self.play, target, cost)
        return True

    def reported_hit(self, roll: Roll, label: str) -> bool:
        """For a defense that only the target's player knows."""
        name = self.target.name
        text = f"Does {roll.total} hit {name}'s {label}?"
        choice = Choice("outcome", self.target, f"Ask {name}", text, {"hit": "hit", "miss": "miss"})
        option = self.play.table.choose(choice)
        self.answers += (option,)
        return option == "hit"

    def against(self, outcome: Outcome, roll: Roll, label: str, number: object) -> Outcome:
        """Tells how the roll compared, and returns the outcome."""
        kind, template, public = _AGAINST[outcome]
        self.play.tell(kind, template, self.attacker, self.target, roll, label, number, public=public)
        return outcome

    def because(self, outcome: Outcome, reason: str) -> Outcome:
        kind, template, public = _VERDICTS[outcome]
        self.play.tell(kind, template, self.attacker, self.target, reason, public=public)
        return outcome

    def tell_reaction(self, verb: str, roll: Roll, worked: bool, needed: str = "") -> None:
        """`verb` is the reaction's name, such as `block`."""
        template = "{0}'s {1} works" if worked else "{0}'s {1} fails"
        public = "" if self.attacker.secret else template
        kind = "block" if worked else "note"
        self.play.tell(kind, template + ": {2}{3}", self.target, verb, roll, needed, public=public)
