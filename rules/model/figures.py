"""A combatant's figures. They follow from stats, gear and conditions, and are never saved."""

from functools import lru_cache
from typing import NamedTuple

from rules.model.encounter import Attack, Combatant, Fight, Sheet
from rules.model.game import Derived, Game, Part
from rules.numbers import Number, exact, shown, simplest


class Profile(NamedTuple):
    """A sheet's figures without conditions."""

    derived: Derived
    parts: dict[str, list[Part]]
    totals: dict[str, Number]
    reduction: int


@lru_cache(maxsize=4096)
def profile(game: Game, sheet: Sheet) -> Profile:
    derived = game.derive(sheet)
    parts = {
        name: [*terms, Part(exact(sheet.given.get(name, 0)), "as given")] for name, terms in derived.defenses.items()
    }
    totals = {name: simplest(sum(part.value for part in terms)) for name, terms in parts.items()}
    return Profile(derived, parts, totals, derived.reduction + sheet.stats.get("reduction", 0))


def modifier(who: Combatant, name: str) -> Number:
    """What conditions add to `attack` or to a defense."""
    if not who.conditions:
        return 0
    return simplest(sum(exact(condition.effects.get(name, 0)) for condition in who.conditions))


def defense(fight: Fight, who: Combatant, name: str) -> Number | None:
    """None if it is on a sheet that the tracker has not seen."""
    if who.hp is None and name not in who.sheet.given:
        return None
    total = profile(fight.game, who.sheet).totals[name]
    return total + modifier(who, name) if who.conditions else total


def defense_parts(fight: Fight, who: Combatant, name: str) -> list[Part]:
    first, *rest = profile(fight.game, who.sheet).parts[name]
    rest += [Part(exact(each.effects.get(name, 0)), each.name) for each in who.conditions]
    return [first, *(part for part in rest if part.value)]


def defense_text(fight: Fight, who: Combatant, name: str) -> str:
    """`13`; `10?` if nothing at all was entered for it; `?` if unknown."""
    value = defense(fight, who, name)
    if value is None:
        return "?"
    sheet, stats = who.sheet, fight.game.defense_by_name[name].stats
    entered = (
        name in sheet.given
        or not stats
        or any(stat in sheet.stats for stat in stats)
        or any(part.from_gear and part.value for part in profile(fight.game, sheet).parts[name])
    )
    return shown(value) if entered else f"{shown(value)}?"


def max_hp(fight: Fight, who: Combatant) -> int | None:
    return None if who.base_hp is None else max(1, who.base_hp + profile(fight.game, who.sheet).derived.hp)


def hp_text(fight: Fight, who: Combatant) -> str:
    """`18/24 +3` with temporary HP, or the tally of one who keeps their own sheet."""
    tally = f"took {who.taken}" if who.taken else "?"
    return (tally if who.hp is None else f"{who.hp}/{max_hp(fight, who)}") + f" +{who.temp_hp}" * bool(who.temp_hp)


def condition_names(fight: Fight, who: Combatant) -> list[str]:
    """With those that gear causes."""
    return sorted({*(each.name for each in who.conditions), *profile(fight.game, who.sheet).derived.conditions})


def attacks(fight: Fight, who: Combatant) -> tuple[Attack, ...]:
    return who.sheet.attacks or (fight.game.default_attack,)


def summary(fight: Fight, who: Combatant) -> dict[str, str]:
    """Each figure that a change of stats or gear can move, by label."""
    found = profile(fight.game, who.sheet)
    figures = {each.label: defense(fight, who, each.name) for each in fight.game.defenses}
    figures |= {"max HP": max_hp(fight, who), "HP": who.hp, "reduction": found.reduction}
    figures |= found.derived.pools
    return {label: "?" if value is None else shown(value) for label, value in figures.items()} | dict.fromkeys(
        found.derived.conditions, ""
    )


def differences(before: dict[str, str], after: dict[str, str]) -> list[str]:
    """Between two summaries: `Reflex 13 → 16`, `now slow`."""
    moved = [
        f"{label} {before[label]} → {value}" if value else f"now {label}"
        for label, value in after.items()
        if before.get(label) != value
    ]
    return moved + [f"no longer {label}" for label in before if label not in after]
