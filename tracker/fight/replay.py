"""Playing the steps from an amended one onward again, beside the fight and without touching it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rules.combat.naming import split_number
from rules.engine import kept_answers
from rules.engine.answers import Answer, RecordedTable
from rules.engine.kept_answers import KeptAnswers
from rules.engine.play import Question, Table
from rules.errors import Refusal, quoted
from rules.model.encounter import Fight
from rules.text import fold, printable
from tracker.commands import amending
from tracker.commands.table import commands
from tracker.fight.carrying_out import carry_out
from tracker.record.ledger import Ledger
from tracker.record.steps import LogLine, Order, Step, Unfinished


@dataclass(frozen=True)
class Amendment:
    """What takes a step's place. It is saved while the amendment waits for an answer."""

    number: int
    line: str = ""
    order: Order | None = None  # None to drop the step


class Stop(NamedTuple):
    """At a question that was not asked the first time."""

    question: Question
    fight: Fight  # as it was by then
    log: tuple[LogLine, ...]  # which step it is, and what has happened in it so far
    answers: tuple[Answer, ...] = ()  # to the new questions before it


def step_to_amend(ledger: Ledger, number: int) -> tuple[Step, Order]:
    try:
        step = ledger.history.step(ledger.history.serial_of(number))
    except Refusal:
        raise Refusal(f"Step {number} is damaged, so it cannot be played again.") from None
    if step.order is None:
        raise Refusal(
            f"Step {number} was saved by release 1.0, without its answers, so it cannot be amended; use undo."
        )
    return step, step.order


class Replay:
    """It keeps its place at a question, so an answer costs only the steps that are left."""

    def __init__(self, ledger: Ledger, amendment: Amendment) -> None:
        self.amendment = amendment
        self.steps: list[Step] = []  # as they are now
        self._original = ledger
        self._new_answers: tuple[Answer, ...] = ()  # those used in these steps
        self._number, self._last = amendment.number, ledger.history.count
        _, replaced = step_to_amend(ledger, amendment.number)
        self.ledger = ledger.before_step(amendment.number)
        # From each combatant's id as it was to that of the same one now. Nobody has 0.
        self.ids = {each: each for each in (0, *(who.id for who in self.ledger.fight.combatants))}
        self._names = {who.id: who.name for who in self.ledger.fight.combatants}  # by old id
        self._orphans = replaced.effects
        self._redefines_gear = "gear" in (replaced.verb, amendment.order and amendment.order.verb)

    @property
    def finished(self) -> bool:
        return self._number > self._last

    def goes_on_with(self, answers: tuple[Answer, ...]) -> bool:
        """Not once an answer in an earlier step has been taken back."""
        return answers[: len(self._new_answers)] == self._new_answers

    def run(
        self, answers: tuple[Answer, ...], table_for: Callable[[Sequence[Answer], Fight], RecordedTable]
    ) -> Stop | None:
        """To the end, or to the first new question that those answers leave open."""
        waiting = answers[len(self._new_answers) :]
        while not self.finished:
            table = table_for(waiting, self.ledger.fight)
            if stop := self.advance(table):
                return stop._replace(answers=(*self._new_answers, *table.answers))
            if table.given:
                self._new_answers += tuple(table.answers[: table.given])
                waiting = tuple(table.answers[table.given :])
        return None

    def advance(self, table: Table) -> Stop | None:
        """Plays one step, unless it stops. The table is for its new questions."""
        old, order = step_to_amend(self._original, self._number)
        self._names |= _arrivals(old)
        if self._number != self.amendment.number:
            try:
                stop = self._play(old, old.line, self._fitted(order), table)
            except Refusal as refusal:
                reason = str(refusal).rpartition("; ")[0] or str(refusal).rstrip(".")  # its advice is for a new line
                raise Refusal(
                    f"Step {self._number}, {quoted(old.line)}, could not follow: {reason}; amend or drop that first."
                ) from None
        elif self.amendment.order:
            stop = self._play(old, self.amendment.line, self.amendment.order, table)
        else:
            stop = None
        if stop is None:
            self._number += 1
        return stop

    def _fitted(self, order: Order) -> Order:
        fight = self.ledger.fight
        here = {who.id for who in fight.combatants}
        if (command := commands(fight.game).get(order.verb)) is None:
            raise Refusal(f"there is no command {quoted(order.verb)}.")
        present = {old: new for old, new in self.ids.items() if new in here}
        order = amending.renumbered(command, order, present, self._missing)
        if self._redefines_gear:
            order = amending.with_gear_as_defined(command, order, fight)
        return amending.with_effects(order, fight, self._orphans)

    def _missing(self, old_id: int) -> Refusal:
        return Refusal(f"{self._names.get(old_id, 'someone in it')} would not be in the fight.")

    def _play(self, old: Step, line: str, order: Order, otherwise: Table) -> Stop | None:
        fight, arrivals = self.ledger.fight, _arrivals(old)
        # Those whom the step adds are asked for their HP and initiative before it is known who is who.
        expected = {old_id: fight.serial + index for index, old_id in enumerate(arrivals, 1)}
        answers = kept_answers.renumbered(old.answers, self.ids | expected)
        table = KeptAnswers(answers, otherwise, reworded=line != old.line)
        played = carry_out(fight, order, table)
        if played.question:
            heading = LogLine("warning", f"Step {self._number}, {quoted(line)}, needs a new answer")
            return Stop(played.question, played.fight, (heading, *played.log))
        step = self.ledger.advance(Unfinished(line, order, tuple(table.answers)), played.fight, played.log)
        self.steps.append(step)
        self.ids |= _same_creatures(arrivals, _arrivals(step))
        return None


def _arrivals(step: Step) -> dict[int, str]:
    """The names of those whom it added, by id and in that order."""
    added = [
        (path[1], new) for path, old, new in step.changes if path[0] == "combatants" and len(path) == 2 and not old
    ]
    return dict(sorted((int(key), printable(str(who.get("name")))) for key, who in added))


def _same_creatures(old: Mapping[int, str], new: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """Copies of one name pair off in order, whatever numbers they have now. One of another name is another creature."""
    families: dict[str, tuple[list[int], list[int]]] = {}
    for side, names in enumerate((old, new)):
        for key, name in names.items():
            families.setdefault(fold(split_number(name)[0]), ([], []))[side].append(key)
    for were, are in families.values():
        by_name = {new[key]: key for key in are}
        namesakes = [(key, by_name[old[key]]) for key in were if old[key] in by_name]
        yield from namesakes if namesakes and len(were) != len(are) else zip(were, are, strict=False)
