"""Random fights, amended at random, against the same lines typed so from the start."""

import re
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from rules.errors import Refusal
from tests.helpers import GAMES
from tracker.fight.session import Session
from tracker.record.steps import Unfinished
from tracker.views import players
from tracker.views.state import state

NAMES = ["Ana", "Bo", "Orc", "Imp", "Spy"]
SET_UP = [
    "add Ana party hp=60 damage=1d8",
    "add Rat hp=2d4",
    "add Bo party",
    "add Orc hp=9d10 damage=2d6",
    "add Spy hp=40 hidden damage=1d4",
    "add Imp hp=6d6 damage=1d6",
    "start",
]
LINES = [
    *["next"] * 5,
    *["attack {a}", "attack {a} by {b} force", "attack {a} by {b} adv force", "attack {a},{b} once miss=half force"]
    * 2,
    *["attack {a} with Strike,Strike force", "save {a},{b} dex {n} damage=2d4 inflict=dazed rounds=1"],
    *["damage {a} 1d6", "damage {a} {n}", "heal {a} 2d4", "temp {a} {n}", "hide {a}", "reveal {a}", "delay", "reroll"],
    *["condition {a} blessed 2 attack=1d4", "condition {a} burning until=end of={b} damage=1d4", "move {a} after {b}"],
    *["reaction {a} Duck when=damage half", "reaction {a} Riposte when=hurt then=Strike", "set {a} auto"],
    *["add Wolf{letter} hp=1d8 summoner={a} lasts=1", "add Bat{letter} hp=2d4", "equip {a} {item} force"],
]


def random_line(random, fight):
    a, b = random.sample(NAMES, 2)
    item, letter = random.choice(fight.fight.game.catalogue).name, "".join(random.choices("abcdefgh", k=4))
    return random.choice(LINES).format(a=a, b=b, n=random.randint(1, 15), item=item, letter=letter)


def carry_through(fight, line, random):
    """False if it was refused."""
    try:
        fight.play(line)
        while question := fight.state["question"]:
            if line.startswith("amend") and random.random() < 0.3:
                fight.reopen()
                assert fight.state["question"] == question
            fight.play(random.choice(question.get("options", ["roll"])))
    except Refusal as refusal:
        assert refusal.__cause__ is None, f"{line}: {refusal.__cause__!r}"
        if fight.asks:
            fight.play("cancel")
        return False
    return True


def steps_of(session):
    return list(session.ledger.history.newest_first())[::-1]


def everything(session):
    numbered = [(number, step.line, step.log) for number, step in session.ledger.history.numbered_newest_first()]
    return session.ledger.documents, state(session.fight, session.question), numbered, players.view(session.ledger)


def typed_afresh(fight, lines):
    """Each line is read anew, and must ask just the questions whose answers the amended fight holds."""
    session = Session(fight.folder.new("afresh", fight.fight.game), fight.folder)
    for line, step in zip(lines, steps_of(fight.controller), strict=True):
        order = replace(session._order(session.parse(line)), rulings=step.order.rulings)
        session._attempt(Unfinished(line, order, step.answers))
        assert not session.pending and next(session.ledger.history.newest_first()).answers == step.answers
    return session


def answers_by_step(session):
    """For each step, what each creature answered to each question with which dice."""
    names, found = {"0": ""}, []
    for step in steps_of(session):
        names |= {
            path[1]: new["name"] for path, _, new in step.changes if path[0] == "combatants" and len(path) == 2 and new
        }
        found.append({})
        for answer in step.answers:
            key, who, dice = re.match(r"(\S+) #(\d+) (\S+)", answer.question).groups()
            shown = answer.option or answer.natural, answer.by_person
            found[-1].setdefault((key, names[who], dice, answer.edge), Counter())[shown] += 1
    return found


@pytest.mark.parametrize("mode", ["players", "auto", "manual"])
@pytest.mark.parametrize("system", GAMES)
def test_an_amended_fight_is_the_one_that_was_played_so(game, system, mode):
    random, fight = Random(f"{system} {mode}"), game(system, f"dice {mode}")
    lines, number, amended = ["dice manual", f"dice {mode}"], -1, 0
    for template in SET_UP:
        line = f"{template} vs=reflex" if system == "trinity" and "damage" in template else template
        assert carry_through(fight, line, random)
        lines.append(line)
    for turn in range(16):
        more = [random_line(random, fight) for _ in range(2 if turn else 14)]
        lines += [line for line in more if carry_through(fight, line, random)]
        before, answered = everything(fight.controller), answers_by_step(fight.controller)
        if not 0 < number <= len(lines) or random.random() < 0.7:  # else the same step once more
            number = random.randint(len(SET_UP) + 3, len(lines))
        inner = random.choice(["drop", "half", "miss", *(random_line(random, fight) for _ in range(3))])
        if turn == 5:  # everyone added later gets another id
            number, inner = lines.index("add Rat hp=2d4") + 1, random.choice(["drop", "add Rat x3 hp=2d4"])
        elif inner in ("half", "miss"):
            number = random.choice([n for n, line in enumerate(lines, 1) if line.startswith("attack")] or [number])
        if not carry_through(fight, f"amend {number} {inner}", random):
            assert everything(fight.controller) == before
            continue
        amended += 1
        if inner == "drop":
            del lines[number - 1], answered[number - 1]
        elif inner not in ("half", "miss"):
            lines[number - 1] = inner
        after = everything(fight.controller)
        assert after == everything(typed_afresh(fight, lines))
        for old, new in zip(answered, answers_by_step(fight.controller), strict=True):
            assert all(old[each] <= new[each] or new[each] <= old[each] for each in old.keys() & new.keys())
        for move, expected in [("undo", before), ("redo", after)]:
            if random.random() < 0.4:
                fight.reopen()
            fight.play(move)
            assert everything(fight.controller) == expected
    assert amended >= 5
    back_to = random.randint(1, len(lines) - 1)
    whole, told = everything(fight.controller), steps_of(fight.controller)
    fight.play(f"back {back_to}")
    fight.reopen()
    assert steps_of(fight.controller) == told[:back_to]
    assert everything(fight.controller) == everything(typed_afresh(fight, lines[:back_to]))
    fight.play("redo; " * (len(lines) - back_to))
    assert everything(fight.controller) == whole
