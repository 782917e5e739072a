"""Reactions, actions and other things that are spent and come back."""

from collections.abc import Iterable

from rules.engine.play import Play
from rules.errors import Refusal
from rules.model.encounter import Combatant, Fight
from rules.model.figures import profile
from rules.model.game import Cost, Pool


def size(fight: Fight, who: Combatant, name: str) -> int:
    return profile(fight.game, who.sheet).derived.pools[fight.game.pool_by_tally[name].name]


def ready(fight: Fight, who: Combatant, name: str) -> int:
    """What is left in the pool that has this name or this tally."""
    pool = fight.game.pool_by_tally[name]
    if who.surprised and pool.name == "reactions":
        return 0
    left = profile(fight.game, who.sheet).derived.pools[pool.name]
    for tally in pool.tallies:
        left -= who.spent.get(tally, 0)
    return max(0, left)


def levels(fight: Fight, who: Combatant) -> dict[str, int]:
    """What is ready in each pool, and each tally that has a name of its own."""
    found = {}
    for pool in fight.game.pools:
        found[pool.name] = ready(fight, who, pool.name)
        found |= {tally: who.spent.get(tally, 0) for tally in pool.tallies if tally != pool.name}
    return found


def shortfall(fight: Fight, who: Combatant, cost: Cost) -> str | None:
    """Why the cost cannot be paid, to follow a name."""
    for tally, amount in cost.items():
        if (left := ready(fight, who, tally)) < amount:
            return f"has {left} of the {amount} {fight.game.pool_by_tally[tally].name} needed"
    return None


def pay(play: Play, who: Combatant, cost: Cost) -> None:
    if reason := shortfall(play.fight, who, cost):
        play.forbid(f"{who.name} {reason}")
        cost = {tally: min(amount, ready(play.fight, who, tally)) for tally, amount in cost.items()}
    for tally, amount in cost.items():
        if amount:
            who.spent = {**who.spent, tally: who.spent.get(tally, 0) + amount}


def clear(who: Combatant, tallies: Iterable[str]) -> None:
    for tally in tallies:
        if tally in who.spent:
            who.spent = {name: amount for name, amount in who.spent.items() if name != tally}


def refill(fight: Fight, who: Combatant, *moments: str) -> None:
    """Fills the pools that refill at one of these moments."""
    if who.spent:
        for pool in fight.game.pools:
            if _moment(fight, pool) in moments:
                clear(who, pool.tallies)


def _moment(fight: Fight, pool: Pool) -> str:
    return str(fight.game.house.get("reactions_refresh", pool.refill)) if pool.name == "reactions" else pool.refill


def spend(play: Play, who: Combatant, name: str, amount: int) -> None:
    pool = play.fight.game.pool_by_tally[name]
    pay(play, who, {name if name in pool.tallies else pool.tallies[0]: amount})
    play.tell("note", "{0} spends {1} {2}, {3} left", who, amount, name, ready(play.fight, who, name))


def refund(play: Play, who: Combatant, name: str, amount: int) -> None:
    pool = play.fight.game.pool_by_tally[name]
    tally = name if name in pool.tallies else pool.tallies[0]
    back = min(amount, who.spent.get(tally, 0))
    if not back:
        raise Refusal(f"{who.name} has no {tally} to get back; to enlarge the pool, set {pool.name}=N.")
    left = who.spent[tally] - back
    clear(who, [tally])
    if left:
        who.spent = {**who.spent, tally: left}
    play.tell("note", "{0} gets {1} {2} back, {3} ready", who, back, pool.name, ready(play.fight, who, name))
