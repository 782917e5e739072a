"""Being down by a rules file's own formula, and how far from it someone is."""

from collections.abc import Callable
from functools import lru_cache

from rules.errors import Refusal
from rules.games.custom.figures import Figures
from rules.model.encounter import Combatant, Side
from rules.model.entries import Sheet
from rules.model.tracks import UNBOUNDED, Amount
from rules.numbers import LARGEST

_NO_FIGURES = {"init", "init_bonus", "note", "auto"}


def settle(figures: Figures, who: Combatant) -> None:
    if not figures.needs_hp:
        is_known = who.base_hp is None and not who.marker and (who.side == "foe" or _has_figures(who.sheet))
        if who.needs_no_hp != is_known:
            who.needs_no_hp = is_known
    who.down = who.fallen or (not who.marker and _holds(figures, who))


def _has_figures(sheet: Sheet) -> bool:
    return bool(sheet.stats.keys() - _NO_FIGURES or sheet.given or sheet.gear or sheet.attacks)


def _holds(figures: Figures, who: Combatant, **supposed: int) -> bool:
    if who.keeps_own_sheet:  # what the tracker does hold may be enough, however many HP they have
        if any(figures.is_unknown(who, name) for name in figures.down_reads - {"hp", "max_hp", *figures.formulas}):
            return False
        supposed |= {"hp": LARGEST, "max_hp": LARGEST}
    return bool(figures.down(figures.lookup(None, who, **supposed)))


def points_to_fall(figures: Figures, who: Combatant, name: str) -> int | None:
    """How far a vital track has to move for it alone to bring them down; None if it never does."""
    level, way = figures.lookup(None, who)(name), figures.vital[name]
    room = min(figures.span(None, who, name).most, LARGEST) - level if way > 0 else level
    return _least(lambda points: _holds(figures, who, **{name: level + way * points}), room)


def _least(is_enough: Callable[[int], bool], most: int) -> int | None:
    """The answer is usually small, so the steps start small."""
    low, high = -1, 0
    while not is_enough(high):
        if high >= most:
            return None
        low, high = high, min(most, 2 * high + 1)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high


def staying_power(figures: Figures, who: Combatant) -> tuple[int, int]:
    most = figures.lookup(None, who)("max_hp")
    full = _points(figures, who.sheet, who.side, who.base_hp, None if who.hp is None else most, ())
    left = 0 if who.down else _points(figures, who.sheet, who.side, who.base_hp, who.hp, tuple(who.spent.items()))
    return left, max(1, left, full)


@lru_cache(maxsize=4096)
def _points(
    figures: Figures,
    sheet: Sheet,
    side: Side,
    base_hp: int | None,
    hp: int | None,
    spent: tuple[tuple[str, Amount], ...],
) -> int:
    who = Combatant(0, "", sheet, side, base_hp, hp, spent=dict(spent), needs_no_hp=True)
    total = max(0, hp or 0)
    for name, way in figures.vital.items():
        try:
            span, points = figures.span(None, who, name), points_to_fall(figures, who, name)
        except Refusal:
            continue
        if points is None:  # it counts only together with others
            level = span.level(who.spent)
            points = level if way < 0 else span.most - level if span.most < UNBOUNDED else 0
        total += points
    return max(1, total)
