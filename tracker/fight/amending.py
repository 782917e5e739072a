"""What an `amend` line asks for, what it would change, and the line for a reaction that is called late."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from rules.engine.answers import rehearsal_table
from rules.engine.kept_answers import KeptAnswers
from rules.engine.play import Table
from rules.engine.rulings import Late, Referee, Ruling
from rules.errors import Refusal, listed, quoted
from rules.model.encounter import Fight
from rules.numbers import parse_whole
from rules.text import counted
from tracker.commands.table import commands
from tracker.fight.carrying_out import carry_out, order_of
from tracker.fight.replay import Amendment, Replay, step_to_amend
from tracker.language.amending import AmendLine
from tracker.language.lookup import Scope
from tracker.language.parser import parse
from tracker.language.words import Word, quote, split
from tracker.record.history import History
from tracker.record.ledger import Ledger
from tracker.record.steps import LogLine, Order, Step
from tracker.views.differences import what_changes
from tracker.views.questions import ask

_LACKS = {"miss": "attack that hit", "half": "damage"}
_MOST_LOOKED_BACK = 200  # steps


def step_number(history: History, typed: int) -> int:
    if not history.count:
        raise Refusal("There is no step yet.")
    number = typed if typed >= 0 else history.count + 1 + typed
    if not 1 <= number <= history.count:
        raise Refusal(f"There is no step {typed}; the log has 1 to {history.count}, and -1 is the last.")
    return number


def read_amendment(ledger: Ledger, scope: Scope, typed: AmendLine) -> Amendment:
    number = step_number(ledger.history, typed.number)
    step, order = step_to_amend(ledger, number)
    if not (words := split(typed.inner)):
        raise Refusal(f"Step {number} is {quoted(step.line)}; add a line for its place, or drop, half or miss.")
    first, *rest = words
    if first.keyword == "drop":
        if rest:
            raise Refusal(f"drop takes nothing more, and the step's number goes before it: amend {number} drop.")
        return Amendment(number)
    # On the screen, a line that names nobody is for those whom the step was for: the cursor has moved on since.
    selection = scope.selection and (order.args.get("who") or scope.selection)
    then = Scope(ledger.before_step(number).fight, scope.library, scope.folder, selection)
    if first.keyword in _LACKS:
        rulings = _rulings(then, number, step, order, "miss" if first.keyword == "miss" else "half", rest)
        return Amendment(number, step.line, replace(order, rulings=(*order.rulings, *rulings)))
    parsed = parse(then, commands(then.fight.game), typed.inner)
    command = parsed.command
    if not command.run or (command.tell and command.tell(then, parsed.args) is not None):
        raise Refusal(f"{quoted(parsed.line)} makes no step; type a line that changes the fight, or drop.")
    return Amendment(number, parsed.line, order_of(then, parsed))


def _rulings(then: Scope, number: int, step: Step, order: Order, kind: Late, words: Sequence[Word]) -> list[Ruling]:
    """A reaction meets one hit, which is the last unless `hit=` counts to another. Only a bare `half` is for all."""
    referee = Referee(order.rulings)
    carry_out(then.fight, order, KeptAnswers(step.answers, rehearsal_table()), referee)
    possible = [each for each in referee.possible if each.kind == kind]
    if not possible:
        raise Refusal(f"Step {number}, {quoted(step.line)}, has no {_LACKS[kind]}; give another step's number.")
    which = parse_whole(words[-1].text) if words and words[-1].key.lower() == "hit" else None
    names = words if which is None else words[:-1]
    if not names:
        return [Ruling("half") if kind == "half" and which is None else _pick(possible, order, which)]
    named = then.who(names)[0]
    theirs = [found for who in named if (found := [each for each in possible if each.target == who.id])]
    if not theirs:
        victims = (who.name for who in then.combatants(each.target or 0 for each in possible))
        raise Refusal(f"Step {number} has no {_LACKS[kind]} there; name {listed(victims)}.")
    return [_pick(each, order, which) for each in theirs]


def _pick(possible: Sequence[Ruling], order: Order, which: int | None) -> Ruling:
    if which is None:
        return next((each for each in reversed(possible) if each not in order.rulings), possible[-1])
    if not 1 <= which <= len(possible):
        raise Refusal(f"There is no hit {which}: that step has {counted(len(possible), 'hit')} to choose from.")
    return possible[which - 1]


def summary(before: Fight, replay: Replay) -> str:
    return what_changes(before, replay.ledger.fight, replay.ids)


def preview(ledger: Ledger, scope: Scope, typed: AmendLine, is_wanted: Callable[[], bool]) -> str:
    """What would change, or why not. It rolls no die, and gives up once nobody waits for it."""
    try:
        replay = Replay(ledger, read_amendment(ledger, scope, typed))
        while not replay.finished:
            if not is_wanted():
                return ""
            if stop := replay.advance(Table()):
                return f"{stop.log[0].text}: {ask(stop.question)}"
    except Refusal as refusal:
        return str(refusal)
    return f"Step {replay.amendment.number}: {summary(ledger.fight, replay)}"


def late_line(ledger: Ledger, kind: Late, selection: Sequence[int] | None) -> str:
    """For the last hit or damage of about the last round."""
    turns_left = len(ledger.fight.combatants)
    for number, step in islice(ledger.history.numbered_newest_first(), _MOST_LOOKED_BACK):
        victims = victims_of(step.log, kind)
        if victims and number:
            return f"amend {number} {kind} {_whose(ledger, number, kind, victims, selection)}"
        turns_left -= sum(line.kind == "turn" for line in step.log)
        if turns_left < 0:
            break
    raise Refusal(f"The last round has no {_LACKS[kind]}; for an earlier step, type amend N {kind}.")


def victims_of(log: Sequence[LogLine], kind: Late) -> list[int]:
    """One for each hit, or for each time that damage got through."""
    if kind == "half":
        return [line.about[0] for line in log if line.kind == "damage" and line.amount and line.about]
    return [line.about[1] for line in log if line.kind == "hit" and len(line.about) == 2]  # a failed save names one


def _whose(ledger: Ledger, number: int, kind: Late, victims: list[int], selection: Sequence[int] | None) -> str:
    """Of several victims, it is the selected one who reacts, or else the only one of the party."""
    step_to_amend(ledger, number)
    then = ledger.before_step(number).fight
    hurt = [who for who in then.combatants if who.id in victims]
    # The cursor rests on whoever has the turn, so there it says nothing.
    selected = [who for who in hurt if who.id in (selection or ()) and who.id != then.active]
    party = [who for who in hurt if who.side == "party"]
    meant = selected or (party if len(party) == 1 else hurt if len(hurt) == 1 else [])
    if not meant:
        names = listed((who.name for who in hurt), "and", 4)
        raise Refusal(f"Step {number} hit {names}; select the one who reacts, or type amend {number} {kind} WHO.")
    return ",".join(who.name if who.name.replace(" ", "").isalnum() else quote(who.name) for who in meant)
