"""Conditions and their timers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from rules.combat import health
from rules.dice.expressions import parse_dice
from rules.engine.play import Play
from rules.errors import Refusal, listed
from rules.model.encounter import Combatant, Condition, Fight, Timer
from rules.model.fields import Values
from rules.model.figures import profile
from rules.numbers import exact, signed
from rules.text import counted

COMMON = (
    *("bleeding", "blessed", "blinded", "burning", "charmed", "concentrating", "confused", "cursed", "dazed"),
    *("deafened", "entangled", "exhausted", "frightened", "grappled", "hasted", "incapacitated", "invisible"),
    *("marked", "paralyzed", "petrified", "poisoned", "prone", "restrained", "sickened", "slow", "stunned"),
    "unconscious",
)
MOST_CONDITIONS = 50


def make_timer(
    fight: Fight, bearer: Combatant, rounds: int | None, edge: Literal["start", "end"] | None, of: Combatant | None
) -> Timer | None:
    if edge or of:
        owner = of or bearer
        timer = Timer(owner.id, edge or "start", rounds or 1)
        return _untied(fight, timer, owner) if owner.benched else timer
    if rounds is None:
        return None
    if fight.active is None:
        return Timer(round=max(1, fight.round) + rounds)
    return Timer(fight.active, "start", rounds)


def impose(play: Play, who: Combatant, condition: Condition) -> None:
    who.conditions = (*(each for each in who.conditions if each.name != condition.name), condition)
    if len(who.conditions) > MOST_CONDITIONS:
        raise Refusal(f"{who.name} has {MOST_CONDITIONS} conditions already; clear one first.")
    play.tell("condition", "{0} is {1}", who, describe(play.fight, condition), condition.name, public="{0} is {2}")


def clear(play: Play, targets: Sequence[Combatant], name: str) -> None:
    bearers = [who for who in targets if any(each.name == name for each in who.conditions)]
    if not bearers:
        if any(name in profile(play.fight.game, who.sheet).derived.conditions for who in targets):
            raise Refusal(f"That {name} comes from gear; unequip the gear to end it.")
        raise Refusal(f"There is no {name} on {listed((who.name for who in targets), 'or', 4)} to clear.")
    _end(play, bearers, lambda each: each.name == name)


def _end(play: Play, bearers: Sequence[Combatant], over: Callable[[Condition], bool]) -> None:
    for who in bearers:
        if who.conditions and (ended := [each for each in who.conditions if over(each)]):
            who.conditions = tuple(each for each in who.conditions if each not in ended)
            for each in ended:
                if each.name in profile(play.fight.game, who.sheet).derived.conditions:
                    play.tell("condition", "{0} stays {1} only from gear", who, each.name)
                else:
                    play.tell("condition", "{0} is no longer {1}", who, each.name, public="{0} is no longer {1}")


def _end_timed(play: Play, bearers: Sequence[Combatant], over: Callable[[Timer], bool]) -> None:
    _end(play, bearers, lambda each: each.timer is not None and over(each.timer))


def _retime(bearers: Sequence[Combatant], owner: Combatant, change: Callable[[Timer], Timer]) -> None:
    for who in bearers:
        if who.conditions and any(each.timer and each.timer.of == owner.id for each in who.conditions):
            who.conditions = tuple(
                Condition(each.name, each.effects, change(each.timer))
                if each.timer and each.timer.of == owner.id
                else each
                for each in who.conditions
            )


def bearers_in(fight: Fight) -> list[Combatant]:
    return [who for who in fight.combatants if who.conditions]


def turn_starts(play: Play, who: Combatant, bearers: Sequence[Combatant]) -> None:
    """Ongoing damage comes before the timers, so that a condition of N rounds always hurts N times."""
    if not bearers:
        return
    now = (play.fight.round, who.place)
    _end_timed(
        play,
        bearers,
        lambda timer: timer.of is None and (timer.round, timer.place, timer.edge == "end") <= (*now, False),
    )
    for each in who.conditions:
        if "damage" in each.effects and not who.marker and not (who.down and who.side == "foe"):
            play.tell("condition", "{0} suffers from {1}", who, each.name)
            roll = play.roll("damage", who, parse_dice(each.effects["damage"]), purpose=f"damage from {each.name}")
            health.hurt(play, who, roll, roll.total, each.effects.get("type"))
    count_turn(play, who, bearers)


def count_turn(play: Play, who: Combatant, bearers: Sequence[Combatant]) -> None:
    _retime(bearers, who, lambda timer: replace(timer, turns=timer.turns - 1))
    _end_timed(play, bearers, lambda timer: timer.of == who.id and timer.edge == "start" and timer.turns <= 0)


def turn_ends(play: Play, who: Combatant, bearers: Sequence[Combatant]) -> None:
    if bearers:
        _end_timed(play, bearers, lambda timer: timer.of == who.id and timer.turns <= 0)


def untie(fight: Fight, leaver: Combatant) -> None:
    """Timers tied to one who leaves go on at the place where they stood."""
    _retime(fight.combatants, leaver, lambda timer: _untied(fight, timer, leaver))


def _untied(fight: Fight, timer: Timer, owner: Combatant) -> Timer:
    active = fight.find(fight.active)
    passed = owner.acted == fight.round or (owner.benched and active is not None and owner.place < active.place)
    return Timer(None, timer.edge, 0, fight.round + timer.turns - (0 if passed else 1), owner.place)


def end_timed(play: Play) -> None:
    _end_timed(play, play.fight.combatants, lambda _: True)


def rounds_left(fight: Fight, timer: Timer) -> int:
    if timer.of is not None:
        return max(1, timer.turns)
    active = fight.find(fight.active)
    ahead = (active.place if active else ()) < timer.place
    return max(1, timer.round - max(1, fight.round) + ahead)


def status(fight: Fight, who: Combatant) -> list[str]:
    """The roster's last column: `hidden`, `poisoned 2`."""
    flags = {"down": who.down, "bench": who.benched, "hidden": who.hidden, "delaying": who.delayed}
    words = [word for word, holds in (flags | {"surprised": who.surprised, "marker": who.marker}).items() if holds]
    words += [f"{each.name} {rounds_left(fight, each.timer)}" if each.timer else each.name for each in who.conditions]
    return words + [name for name in profile(fight.game, who.sheet).derived.conditions if name not in words]


def describe(fight: Fight, condition: Condition) -> str:
    """`poisoned (attack -2; 2 rounds, until Ana's turn starts)`."""
    effects = dict(condition.effects)
    details = [", ".join(_effects(fight, effects))] if effects else []
    if timer := condition.timer:
        owner, left = fight.find(timer.of), counted(rounds_left(fight, timer), "round")
        if owner is None:
            details.append(left)
        elif timer.turns <= 0:
            details.append(f"until {owner.name}'s turn ends")
        else:
            details.append(f"{left}, until {owner.name}'s turn {timer.edge}s")
    return f"{condition.name} ({'; '.join(details)})" if details else condition.name


def _effects(fight: Fight, effects: Values) -> list[str]:
    kind, ongoing = effects.pop("type", "damage"), effects.pop("damage", None)
    defenses = fight.game.defense_by_name
    found = [f"{defenses[k].label if k in defenses else k} {signed(exact(v))}" for k, v in effects.items()]
    return found + ([f"{ongoing} {kind} a turn"] if ongoing else [])
