"""Commands for the order of turns."""

from dataclasses import dataclass

from rules.combat import initiative, turns
from rules.engine.play import Play
from rules.model.fields import Field, Kind, by_name
from tracker.commands.orders import Ids, OnSome, Plain, named, plainly
from tracker.language.command import Command
from tracker.language.slots import Keyword, OneOf, Who


@dataclass(frozen=True, kw_only=True)
class Next(Plain):
    group: str | None = None


@dataclass(frozen=True, kw_only=True)
class Move(OnSome):
    where: str
    other: Ids


def _start(play: Play, order: Plain) -> None:
    turns.start(play, named(play.fight, order.fields.get("surprised") or ()))


def _next(play: Play, order: Next) -> None:
    (turns.next_after_group if order.group else turns.next_turn)(play)


def _resume(play: Play, order: OnSome) -> None:
    turns.resume(play, order.targets(play)[0])


def _move(play: Play, order: Move) -> None:
    (other,), after, movers = named(play.fight, order.other), order.where == "after", order.targets(play)
    for who in reversed(movers) if after else movers:  # so that several keep the order named
        initiative.move(play, who, after, other)


class _OneWord(OneOf):
    most_words = 1


def commands() -> list[Command]:
    where = _OneWord("where", "before or after", names=lambda scope, args: ("before", "after"), what="a place")
    surprised = Field("surprised", Kind.WHO, "they lose round 1 and cannot react until their first turn")
    return [
        Command("start [surprised=WHO]", "Roll initiative and begin round 1", _start, fields=by_name(surprised)),
        Command(
            "next [group]",
            "Go to the next turn, or start; group also passes the turns of the rest of this group",
            _next,
            (Keyword("group", words=("group",)),),
        ),
        Command("delay", "Pass the turn on, to take it later", plainly(turns.delay)),
        Command("resume WHO", "End this turn and give WHO the delayed one", _resume, (Who(single=True),)),
        Command(
            "move WHO before|after WHO",
            "Change the order by hand",
            _move,
            (Who(), where, Who("other", "whom to stand beside", optional=False, single=True)),
        ),
        Command("reroll", "Roll initiative anew for all but markers", plainly(turns.reroll)),
        Command("end", "Return to set-up; wounds, gear and spent resources stay", plainly(turns.end)),
    ]
