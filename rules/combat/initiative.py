"""Who stands where in the order.

A place is `(-initiative, -bonus, id, 0)`. One moved beside another swaps that last 0 for something that sorts right
before or after it, so a place keeps its meaning whoever comes and goes.
"""

from collections.abc import Sequence
from itertools import takewhile

from rules.engine import events
from rules.engine.play import Play
from rules.engine.rolls import Roll, Throw
from rules.errors import Refusal
from rules.model.encounter import Combatant, Fight, Move, Place

_UNROLLED = 10**9


def seat(fight: Fight, who: Combatant, initiative: int | None) -> None:
    """Gives `who` the place that the initiative earns. The caller sorts the fight."""
    who.initiative = initiative
    if initiative is None:
        who.place = (_UNROLLED, 0, who.id, 0)
    else:
        who.place = (-initiative, -fight.game.initiative(who.sheet)[1], who.id, 0)


def was_moved(who: Combatant) -> bool:
    return who.place[2:] != (who.id, 0)


def roll_for(play: Play, combatants: Sequence[Combatant]) -> None:
    """In the order added, and once for each group. The summoned follow their summoner instead."""
    fight = play.fight
    summoned = [who for who in combatants if who.conditions and _summoner(fight, who)]
    if summoned:
        combatants = [who for who in combatants if who not in summoned]
    rolls: dict[int, Roll] = {}
    for who in sorted(combatants, key=lambda each: each.id):
        roller = who.group or who.id
        if roller not in rolls:
            dice, bonus = fight.game.initiative(who.sheet)
            guessed = not bonus and "init_bonus" not in who.sheet.stats
            rolls[roller] = play.throw(Throw("initiative", who, dice, bonus, "initiative", guessed=guessed))
        seat(fight, who, rolls[roller].total)
        play.tell(events.InitiativeRolled, who, rolls[roller])
    fight.sort()
    for who in sorted(summoned, key=lambda each: each.id):
        _follow_summoner(fight, who)


def _summoner(fight: Fight, who: Combatant) -> Combatant | None:
    summoner = fight.find(who.summoner)
    return summoner if summoner and not summoner.benched else None


def _follow_summoner(fight: Fight, who: Combatant) -> None:
    """Right after them, or after those whom they summoned earlier."""
    summoner = _summoner(fight, who)
    assert summoner
    following = fight.combatants[[each.id for each in fight.combatants].index(summoner.id) + 1 :]
    earlier = takewhile(lambda each: each.summoner == summoner.id and each.id < who.id, following)
    place_beside(fight, who, True, [summoner, *earlier][-1])


def settle_order(play: Play) -> None:
    """At the start: everyone gets their own place, and then the GM's earlier moves are made."""
    fight = play.fight
    for who in fight.combatants:
        seat(fight, who, who.sheet.stats.get("init"))
    roll_for(play, [who for who in fight.combatants if who.initiative is None and not who.benched])
    for planned in fight.moves:
        mover, other = fight.find(planned.who), fight.find(planned.other)
        if mover and other and not other.benched:
            place_beside(fight, mover, planned.where == "after", other)
    fight.moves = ()


def place_beside(fight: Fight, who: Combatant, after: bool, other: Combatant) -> None:
    seat_of = other.place[:3]
    timers = (each.timer for bearer in fight.combatants for each in bearer.conditions if each.timer)
    in_use = [*(each.place for each in fight.combatants if each is not who), *(timer.place for timer in timers)]
    near = [(*seat_of, 0), *(place for place in in_use if place[:3] == seat_of)]
    if after:
        who.place = _between(other.place, min((each for each in near if each > other.place), default=None))
    elif lower := [each for each in near if each < other.place]:
        who.place = _between(max(lower), other.place)
    else:
        who.place = (*seat_of, other.place[3] - 1)
    who.initiative = other.initiative
    fight.sort()


def _between(low: Place, high: Place | None) -> Place:
    """A short place after `low`, and before `high` if there is one."""
    if high and high[: len(low)] == low:
        return (*low, high[len(low)] - 1)
    for length in range(3, len(low)):
        place = (*low[:length], low[length] + 1)
        if high is None or place < high:
            return place
    return (*low, 0)


def move(play: Play, who: Combatant, after: bool, other: Combatant) -> None:
    if who is other:
        raise Refusal(f"{who.name} cannot stand beside itself; name someone else.")
    if other.benched:
        raise Refusal(f"{other.name} is on the bench and has no place; name someone on the field.")
    planned = Move(who.id, "after" if after else "before", other.id)
    place_beside(play.fight, who, after, other)
    if not play.fight.round:
        play.fight.moves = (*play.fight.moves, planned)
    play.tell(events.Moved, who, planned.where, other)


def arrive(play: Play, latecomers: Sequence[Combatant]) -> None:
    """Those placed above the active combatant wait for the next round."""
    fight = play.fight
    latecomers = [who for who in latecomers if not who.benched]
    unseated = [who for who in latecomers if who.initiative is None]
    roll_for(play, unseated if fight.round else [who for who in unseated if _summoner(fight, who)])
    if active := fight.find(fight.active):
        for who in latecomers:
            if who.place < active.place:
                who.acted = fight.round
