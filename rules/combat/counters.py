"""Spending from tracks by hand, and the ways in which they come back."""

from collections.abc import Container

from rules.dice.expressions import parse_dice
from rules.engine import events
from rules.engine.play import Play
from rules.engine.rolls import Throw
from rules.engine.rules import rules_of
from rules.errors import Refusal, listed
from rules.model import levels
from rules.model.declared import REFILLS
from rules.model.encounter import Combatant, Fight
from rules.model.profile import profile
from rules.model.tracks import Cost, Track, added_to

_D6 = parse_dice("d6")


def fault(fight: Fight, who: Combatant, cost: Cost) -> str | None:
    """Why the cost cannot be paid, to follow a name."""
    return levels.shortfall(fight.game, who, cost) or rules_of(fight).cost_fault(fight, who, cost)


def pay(play: Play, who: Combatant, cost: Cost) -> None:
    if reason := fault(play.fight, who, cost):
        play.forbid(f"{who.name} {reason}")
    levels.pay(play.fight.game, who, cost)


def _find(fight: Fight, who: Combatant, name: str | None) -> tuple[Track, str]:
    """Without a name: their only counter, or else the game's only pool."""
    found = profile(fight.game, who.sheet)
    if name is None:
        fitting = [each for each in found.tracks if each.name not in found.derived.pools] or list(found.tracks)
        if len(fitting) != 1:
            advice = f"name {listed(each.name for each in found.tracks)}" if fitting else "give them one with counter"
            raise Refusal(f"{who.name} has {'several' if fitting else 'no'} counters; {advice}.")
        name = fitting[0].name
    if name not in found.track_by_name:
        raise Refusal(f"{who.name} has no counter called {name}; name only those who have it.")
    return found.track_by_name[name], name


def spend(play: Play, who: Combatant, name: str | None, amount: int) -> None:
    track, name = _find(play.fight, who, name)
    pay(play, who, {name: amount})
    play.tell(events.TrackMoved, who, profile(play.fight.game, who.sheet).title(name), amount, levels.level(who, track))


def refund(play: Play, who: Combatant, name: str | None, amount: int) -> None:
    track, name = _find(play.fight, who, name)
    tally = track.tally(name)
    back = min(amount, who.spent.get(tally, 0))
    found = profile(play.fight.game, who.sheet)
    if not back:
        raise Refusal(f"{who.name} has no {found.title(tally)} to get back; nothing was spent.")
    who.spent = added_to(who.spent, tally, -back)
    play.tell(events.TrackMoved, who, found.title(track.name), -back, levels.level(who, track))


def regain(play: Play, who: Combatant, tallies: Container[str], occasion: str) -> None:
    found = profile(play.fight.game, who.sheet)
    changed = [each for each in found.tracks if any(tally in tallies and tally in who.spent for tally in each.tallies)]
    levels.clear(who, tallies)
    play.tell(events.Refilled, who, occasion, {found.title(track.name): levels.level(who, track) for track in changed})


def rest(play: Play, who: Combatant, is_short: bool) -> None:
    refills = profile(play.fight.game, who.sheet).refills
    times = ["short"] if is_short else [each for each in REFILLS if each != "never"]
    tallies = {tally for time in times for tally in refills.get(time, ())}
    regain(play, who, tallies, "a short rest" if is_short else "resting")
    rules_of(play.fight).rest(play, who, is_short)


def recharge(play: Play, who: Combatant) -> None:
    for track in profile(play.fight.game, who.sheet).tracks:
        if track.recharge and track.name in who.spent:
            purpose = f"to recharge {track.label}, on {track.recharge} or more"
            roll = play.throw(Throw("recharge", who, _D6, purpose=purpose, plain=True))
            if worked := roll.reaches(track.recharge):
                levels.clear(who, track.tallies)
            play.tell(events.Recharged, who, track.label, roll, worked)
