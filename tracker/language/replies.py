"""What a person types in answer to a question."""

import re
from collections.abc import Callable

from rules.engine.answers import Answer, identity, rolled
from rules.engine.play import Choice, Question
from rules.engine.rolls import Roll, Throw
from rules.errors import Refusal, listed
from rules.model.encounter import DiceMode
from rules.numbers import parse_whole

_NUMBER = re.compile(r"(=|n|nat|natural)?\s*([+\-−]?[0-9][0-9.,]*)")


def read_answer(question: Question, text: str, mode: DiceMode, random: Callable[[], float]) -> Answer:
    typed = text.strip().lower()
    if isinstance(question, Choice):
        fitting = [option for option in question.options if typed and option.startswith(typed)]
        if typed == "no" and "yes" in question.options:  # only in full, since n is the key for next
            fitting = [option for option in question.options if option != "yes"]
        if len(fitting) != 1:
            raise Refusal(
                f"{question.who.name} has a choice to make first; type {listed([*question.options, 'cancel'])}."
            )
        return Answer(identity(question), True, fitting[0])
    if typed and "roll".startswith(typed):
        return rolled(question, question.showing(*question.dice.throw(random)), by_person=True)
    return rolled(question, read_roll(question, typed, mode), by_person=True)


def read_roll(throw: Throw, typed: str, mode: DiceMode) -> Roll:
    match = _NUMBER.fullmatch(typed.strip().lower())
    if not match:
        raise Refusal(f"{throw.who.name} has {throw.formula} to roll first; type a number, roll or cancel.")
    mark, number, dice = match[1], parse_whole(match[2]), throw.dice
    is_bare_total = not mark and (mode != "manual" or throw.announced)
    is_total = mark == "=" or is_bare_total
    # One who keeps their own sheet may add a modifier that the tracker does not know.
    is_known = is_bare_total and not throw.who.keeps_own_sheet
    unmodified = is_known and not (throw.modifier or throw.extra or throw.guessed)
    if (not is_total or throw.plain or unmodified) and not dice.least <= number <= dice.most:
        otherwise = "" if throw.plain else f", or ={number} for a total"
        raise Refusal(f"{dice.thrown} cannot show {number}; type {dice.least} to {dice.most}{otherwise}.")
    most = dice.most + throw.modifier + (throw.extra.most if throw.extra else 0)
    if is_known and number > 2 * max(1, most):
        raise Refusal(f"{throw.formula} gives at most {most}; if {number} is right, type ={number}.")
    return Roll(number, None, dice, bare=is_bare_total) if is_total and not throw.plain else throw.showing(number)
