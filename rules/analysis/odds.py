"""Exact odds: the game's own `contest`, played once for every total of every roll."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from rules.combat import health
from rules.combat.strike import Answers, Strike
from rules.dice.weights import weights
from rules.engine.play import Play
from rules.engine.table import Choice, Outlook, Roll, Spent, Throw, Unanswered
from rules.errors import NoOdds
from rules.model.encounter import Attack, Combatant, Fight
from rules.model.game import Outcome
from rules.numbers import Number

_MOST_PATHS = 50_000
_MOST_REMEMBERED = 50_000
_Chances = dict[tuple[Outcome, Spent], Number]
_Found = TypeVar("_Found")
_weighed: dict[object, Mapping[str, Outlook]] = {}
_foreseen: dict[object, Outlook] = {}


@dataclass(frozen=True)
class Odds:
    hit: Fraction
    mean_damage: Fraction
    down: Fraction
    damage: Mapping[int, Fraction]  # the chance of each amount, a miss included


class _Script:
    """A table that gives these answers, then chooses as `auto` would, and stops at the next roll."""

    def __init__(self, answers: Answers) -> None:
        self._answers: Iterator[int | str | tuple[int]] = iter(answers)

    def roll(self, throw: Throw) -> Roll:
        answer = next(self._answers, None)
        if isinstance(answer, int):
            return throw.showing(answer)
        if isinstance(answer, tuple):
            return Roll(answer[0], None, throw.dice)
        raise Unanswered(throw)

    def choose(self, choice: Choice) -> str:
        answer = next(self._answers, None)
        if isinstance(answer, str):
            return answer
        if choice.weigh is None:
            raise NoOdds(f"{choice.who.name}'s defenses are unknown; give them with set.")
        choice.weigh()  # here odds that cannot be had are an error, not a reason to take the cheap option
        return str(choice.best())


def _chances(strike: Strike, answers: Answers, paths: int = 1) -> _Chances:
    target = strike.target.copy()
    target.spent = strike.spent_before
    play = Play(strike.play.fight, _Script(answers))
    again = Strike(play, strike.attacker, target, strike.attack, weigh, strike.edge, strike.shared)
    try:
        return {(again.resolve(), tuple(target.spent.items())): 1}
    except Unanswered as stop:
        assert isinstance(stop.question, Throw)
        throw = stop.question
    ways = weights(throw.dice)
    paths *= len(ways)
    if paths > _MOST_PATHS:
        raise NoOdds("These odds are too large to work out; use fewer or smaller dice.")
    sums: _Chances = {}
    for weight, chances in _branches(throw, ways, lambda natural: _chances(strike, (*again.answers, natural), paths)):
        for end, chance in chances.items():
            sums[end] = sums.get(end, 0) + weight * chance
    return {end: Fraction(each, sum(ways.values())) for end, each in sums.items()}


def _branches(throw: Throw, ways: dict[int, int], follow: Callable[[int], _Chances]) -> list[tuple[int, _Chances]]:
    """What follows each total, with its weight. A threshold has two sides, and the edge is found by bisection."""
    if not throw.threshold:
        return [(weight, follow(natural)) for natural, weight in ways.items()]
    totals = list(ways)
    low, high = follow(totals[0]), follow(totals[-1])
    edge = (
        bisect_left(totals, True, 1, len(totals) - 1, key=lambda natural: follow(natural) != low) if low != high else 0
    )
    below = sum(ways[natural] for natural in totals[:edge])
    return [(below, low), (sum(ways.values()) - below, high)]


def deals_damage(attack: Attack, outcome: Outcome) -> bool:
    return outcome is not Outcome.MISS or attack.fields.get("miss") == "half"


def _damage(strike: Strike, outcome: Outcome, roughly: bool) -> tuple[Counter[int], int]:
    """Ways to deal each amount, and all the ways there are."""
    fight, attack = strike.play.fight, strike.attack
    if not deals_damage(attack, outcome):
        return Counter({0: 1}), 1
    dice = fight.game.damage_dice(strike.attacker.sheet, attack, outcome)
    try:
        ways = weights(dice)
    except NoOdds:
        if not roughly:
            raise
        ways = {(dice.least + dice.most) // 2: 1}
    amounts: Counter[int] = Counter()
    for natural, weight in ways.items():
        dealt = fight.game.damage_dealt(natural + dice.modifier, outcome)
        through, _ = health.soften(fight, strike.target, dealt, attack.fields.get("type"), outcome is Outcome.MISS)
        amounts[through] += weight
    return amounts, sum(ways.values())


def _hit_chance(chances: _Chances) -> Fraction:
    return Fraction(sum(chance for (outcome, _), chance in chances.items() if outcome is not Outcome.MISS))


def _outlook(strike: Strike, answers: Answers) -> Outlook:
    """For making choices, so damage too large to count is taken at its middle."""
    chances, mean = _chances(strike, answers), Fraction(0)
    left: dict[Spent, Number] = {}
    for (outcome, spent), chance in chances.items():
        amounts, ways = _damage(strike, outcome, roughly=True)
        mean += chance * Fraction(sum(amount * weight for amount, weight in amounts.items()), ways)
        left[spent] = left.get(spent, 0) + chance
    return Outlook(_hit_chance(chances), mean, left)


def _situation(strike: Strike) -> tuple[object, ...]:
    """Equal for strikes that have the same odds."""
    attacker, target = strike.attacker, strike.target
    return (
        strike.play.fight.game,
        attacker.sheet.signature,
        target.sheet.signature,
        strike.attack.signature,
        attacker.conditions and repr([(each.name, each.effects) for each in attacker.conditions]),
        target.conditions and repr([(each.name, each.effects) for each in target.conditions]),
        target.down,
        target.hp is None,
        target.surprised,
        strike.edge,
        strike.shared and (strike.shared[0].total, strike.shared[0].natural, strike.shared[1]),
        *strike.spent_before.items(),
    )


def _remember(memory: dict[object, _Found], key: object, found: _Found) -> _Found:
    if len(memory) > _MOST_REMEMBERED:
        memory.clear()
    memory[key] = found
    return found


def weigh(strike: Strike, answers: Answers, options: tuple[str, ...]) -> Mapping[str, Outlook]:
    """What each option of the choice that follows these answers leads to."""
    key = (_situation(strike), answers)
    return _weighed.get(key) or _remember(
        _weighed, key, {option: _outlook(strike, (*answers, option)) for option in options}
    )


def _unplayed(fight: Fight, attacker: Combatant, target: Combatant, attack: Attack, edge: int) -> Strike:
    return Strike(Play(fight, _Script(())), attacker, target, attack, weigh, edge, spent_before=target.spent)


def outlook(fight: Fight, attacker: Combatant, target: Combatant, attack: Attack, edge: int = 0) -> Outlook:
    strike = _unplayed(fight, attacker, target, attack, edge)
    key = _situation(strike)
    return _foreseen.get(key) or _remember(_foreseen, key, _outlook(strike, ()))


def require_figures(who: Combatant) -> None:
    if who.hp is None:
        raise NoOdds(f"{who.name} has no figures here; give them first, starting with: set {who.name} max_hp=N")


def odds(fight: Fight, attacker: Combatant, target: Combatant, attack: Attack, edge: int = 0) -> Odds:
    """Whoever has a choice makes it as `auto` would. What the attack costs is not looked at."""
    health.vulnerable_ones([target])
    require_figures(target)
    if not attacker.sheet.attacks and "bonus" not in attack.fields and not attacker.marker:
        require_figures(attacker)
    if forms := fight.game.forms(attack):
        attack = max(forms.attacks.values(), key=lambda form: outlook(fight, attacker, target, form, edge).damage)
    strike = _unplayed(fight, attacker, target, attack, edge)
    chances = _chances(strike, ())
    damage: dict[int, Fraction] = {}
    for (outcome, _), chance in chances.items():
        amounts, ways = _damage(strike, outcome, roughly=False)
        for amount, weight in amounts.items():
            damage[amount] = damage.get(amount, 0) + chance * Fraction(weight, ways)
    return Odds(
        hit=_hit_chance(chances),
        mean_damage=Fraction(sum(amount * chance for amount, chance in damage.items())),
        down=Fraction(sum(chance for amount, chance in damage.items() if _drops(fight, target, amount))),
        damage=dict(sorted(damage.items())),
    )


def _drops(fight: Fight, target: Combatant, amount: int) -> bool:
    after = target.copy()
    health.lose(fight, after, amount)
    return after.down and not target.down
