"""In how many ways dice can show each total."""

from collections import Counter
from functools import lru_cache
from itertools import accumulate
from math import comb

from rules.dice.expressions import Dice, Term
from rules.errors import NoOdds

MOST_TOTALS = 2000
_MOST_STEPS = 1_000_000


@lru_cache(maxsize=256)
def weights(dice: Dice) -> dict[int, int]:
    """Ways by total, without the modifier, lowest total first."""
    totals = dice.most - dice.least + 1
    if totals > MOST_TOTALS or sum(_steps(term, totals) for term in dice.terms) > _MOST_STEPS:
        raise NoOdds(f"The odds of {dice} are too large to work out; use fewer or smaller dice.")
    ways = [1]
    for term in dice.terms:
        if term.keep < term.number:
            ways = _combine(ways, _kept(term)[:: term.sign])
        else:
            for _ in range(term.number):
                ways = _add_die(ways, term.sides)
    if dice.edge:
        rolls, worst_first = abs(dice.edge) + 1, 1 if dice.edge > 0 else -1
        at_most = [0, *accumulate(ways[::worst_first])]
        ways = [at_most[i + 1] ** rolls - at_most[i] ** rolls for i in range(len(ways))][::worst_first]
    return dict(enumerate(ways, dice.least))


def _steps(term: Term, totals: int) -> int:
    if term.keep == term.number:
        return term.number * totals
    span = term.keep * term.sides
    return term.sides * term.number**2 * span // 2 + span * totals


def _add_die(ways: list[int], sides: int) -> list[int]:
    running = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
    return [high - low for low, high in zip(running, running[sides:], strict=False)]


def _combine(first: list[int], second: list[int]) -> list[int]:
    ways = [0] * (len(first) + len(second) - 1)
    for i, one in enumerate(first):
        for j, other in enumerate(second):
            ways[i + j] += one * other
    return ways


def _kept(term: Term) -> list[int]:
    """Deals the dice out to the faces, best face first, so the first `keep` dealt are the ones that count."""
    states = Counter({(0, 0): 1})
    for face in range(1, term.sides + 1)[:: 1 if term.lowest else -1]:
        following: Counter[tuple[int, int]] = Counter()
        for (dealt, total), ways in states.items():
            for more in range(term.number - dealt + 1):
                counting = max(0, min(more, term.keep - dealt))
                following[dealt + more, total + counting * face] += ways * comb(term.number - dealt, more)
        states = following
    return [states[term.number, total] for total in range(term.keep, term.keep * term.sides + 1)]
