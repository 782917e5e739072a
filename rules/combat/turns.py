"""Rounds and turns. The turn belongs to a combatant, not to a position, and everyone has one a round."""

from collections.abc import Iterator, Sequence

from rules.combat import conditions, initiative, naming, pools
from rules.engine.play import Play
from rules.errors import Refusal, listed
from rules.model.encounter import Combatant, Fight


def takes_turns(who: Combatant) -> bool:
    return not who.benched and not (who.side == "foe" and who.down)


def start(play: Play, surprised: Sequence[Combatant] = ()) -> None:
    fight = play.fight
    if fight.round:
        raise Refusal("The fight has started already; type next to go on, or end to stop it.")
    _require_someone(fight)
    initiative.settle_order(play)
    fight.begun = True
    for who in fight.combatants:
        pools.refill(fight, who, "turn", "round", "fight")
    for who in surprised:
        who.surprised = True
    _new_round(play)
    pass_on(play)


def next_turn(play: Play) -> None:
    fight = play.fight
    if not fight.round:
        start(play)
        return
    _require_someone(fight)
    if active := fight.find(fight.active):
        conditions.turn_ends(play, active, fight.combatants)
    pass_on(play)


def _require_someone(fight: Fight) -> None:
    if not any(map(takes_turns, fight.combatants)):
        raise Refusal("Nobody can take a turn; add someone, such as: add Goblin hp=7")


def pass_on(play: Play) -> None:
    """Gives the turn to the first who has not yet had one this round; to nobody if nobody can take it."""
    next(coming_turns(play), None)


def coming_turns(play: Play) -> Iterator[Combatant]:
    """Begins a turn, and ends it when asked for the next. Between them nobody may come, go, move or get a condition."""
    fight, bearers = play.fight, conditions.bearers_in(play.fight)
    fight.active = None
    while any(map(takes_turns, fight.combatants)):
        for who in fight.combatants:
            if who.acted < fight.round and not who.benched and _begin_turn(play, who, bearers):
                fight.active = who.id
                yield who
                conditions.turn_ends(play, who, bearers)
                fight.active = None
        if any(map(takes_turns, fight.combatants)):
            _new_round(play)


def _new_round(play: Play) -> None:
    play.fight.round += 1
    play.tell("round", "Round {0}", play.fight.round)
    for who in play.fight.combatants:
        pools.refill(play.fight, who, "round")


def _begin_turn(play: Play, who: Combatant, bearers: Sequence[Combatant]) -> bool:
    """False if the turn is skipped. Its timers tick either way."""
    fight = play.fight
    if who.delayed:
        who.delayed = False
        play.tell("note", "{0}'s delay lapses", who)
        conditions.turn_ends(play, who, bearers)
    who.acted = fight.round
    loses_turn = who.surprised and fight.round == 1
    if loses_turn:
        play.tell("note", "{0} is surprised and loses the turn", who)
    elif takes_turns(who):
        who.surprised = False
        pools.refill(fight, who, "turn")
        play.tell("turn", "{0}'s turn", who)
    conditions.turn_starts(play, who, bearers)
    if loses_turn or not takes_turns(who):
        conditions.turn_ends(play, who, bearers)
        return False
    if who.conditions and play.events is not None:
        still = (conditions.describe(fight, each) for each in who.conditions)
        play.tell("condition", "{0} is still {1}", who, listed(still, "and"))
    return True


def delay(play: Play) -> None:
    who = play.fight.find(play.fight.active)
    if who is None:
        raise Refusal("It is nobody's turn; type next first.")
    who.delayed = True
    play.tell("note", "{0} delays", who, public="{0} delays")
    pass_on(play)


def resume(play: Play, who: Combatant) -> None:
    fight = play.fight
    if not who.delayed:
        raise Refusal(f"{who.name} is not delaying; type delay on their turn, or use move.")
    if not takes_turns(who):
        play.forbid(f"{who.name} is down")
    if active := fight.find(fight.active):
        conditions.turn_ends(play, active, fight.combatants)
        initiative.place_beside(fight, who, True, active)
    play.tell("turn", "{0} takes the delayed turn", who)
    if who.acted < fight.round:  # it stands in for this round's turn too, which timers must not wait a round for
        conditions.count_turn(play, who, fight.combatants)
    who.delayed, who.acted, fight.active = False, fight.round, who.id


def reroll(play: Play) -> None:
    if not play.fight.round:
        raise Refusal("The fight has not started; type start to roll initiative.")
    initiative.roll_for(play, [who for who in play.fight.combatants if not who.marker and not who.benched])


def end(play: Play) -> None:
    fight = play.fight
    if not fight.round:
        raise Refusal("The fight has not started; type start to begin it.")
    play.tell("round", "The fight ends in round {0}", fight.round, public="The fight ends")
    conditions.end_timed(play)
    naming.remember_who_was_met(fight)
    fight.round, fight.active = 0, None
    for who in fight.combatants:
        who.acted, who.delayed, who.surprised = 0, False, False
        initiative.seat(fight, who, who.sheet.stats.get("init"))
        pools.clear(who, fight.game.returned_at_end)
    fight.sort()
