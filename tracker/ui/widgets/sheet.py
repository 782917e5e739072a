"""One combatant's sheet, with how each figure adds up."""

from rules.combat import conditions, pools, sheets
from rules.model import figures
from rules.model.encounter import Combatant, Fight
from rules.model.fields import written
from rules.numbers import added, shown
from tracker.ui.lines import BLANK, Line, flow

_DAMAGE_STATS = ("resist", "immune", "vulnerable", "init_bonus", "auto")


def sheet_lines(fight: Fight, who: Combatant, width: int, height: int) -> list[Line]:
    """As airy as the height allows. If even the tightest is too long, the caller cuts it."""
    groups = [_conditions(fight, who)]
    if not who.marker:
        groups += [defense_sums(fight, who), _attacks(fight, who), _gear(fight, who), _rest(fight, who)]
    groups = [each for each in (*groups, _remarks(who)) if each]
    if sum(len(group) + 1 for group in groups) <= height + 1:
        airy = [row for group in groups for item in [*group, BLANK] for row in flow([item], width - 1)][:-1]
        if len(airy) <= height:
            return airy
    grouped = [row for group in groups for row in flow(group, width - 1)]
    return grouped if len(grouped) <= height else flow((item for group in groups for item in group), width - 1)


def _entry(name: str, detail: str, style: str = "") -> Line:
    return ((name, style), (detail, "dim"))


def defense_sums(fight: Fight, who: Combatant) -> list[Line]:
    items = []
    for defense in fight.game.defenses:
        text = figures.defense_text(fight, who, defense.name)
        first, *rest = figures.defense_parts(fight, who, defense.name)
        total = f"{shown(first.value)} {first.label}".rstrip()
        total += "".join(f"{added(part.value)} {part.label}".rstrip() for part in rest)
        items.append(_entry(f"{defense.label} {text}", f" = {total}" if (rest or first.label) and text != "?" else ""))
    return items


def _attacks(fight: Fight, who: Combatant) -> list[Line]:
    described = ((each.name, sheets.describe_attack(fight, each)) for each in figures.attacks(fight, who))
    return [_entry(name, text.removeprefix(name), "accent") for name, text in described]


def _gear(fight: Fight, who: Combatant) -> list[Line]:
    game = fight.game
    worn = {game.slot(item): item for item in who.sheet.gear}
    items = []
    for slot in game.slots:
        if item := worn.get(slot):
            effects = ", ".join(game.item_effects(who.sheet, item))
            items.append(((f"{slot} ", "dim"), *_entry(item.name, f": {effects}" if effects else "")))
        else:
            items.append(_entry("", f"{slot} –"))
    return items


def _rest(fight: Fight, who: Combatant) -> list[Line]:
    game, profile = fight.game, figures.profile(fight.game, who.sheet)
    items = []
    if profile.derived.hp and who.base_hp is not None:
        items.append(
            _entry(f"Max HP {figures.max_hp(fight, who)}", f" = {who.base_hp}{added(profile.derived.hp)} bonus")
        )
    if profile.reduction:
        items.append(_entry(f"Reduction {profile.reduction}", ""))
    for pool in game.pools:
        tallies = [f"{name} {who.spent[name]}" for name in pool.tallies if name != pool.name and name in who.spent]
        level = f"{pool.name} {pools.ready(fight, who, pool.name)} of {pools.size(fight, who, pool.name)}"
        items.append(_entry(level, f" ({', '.join(tallies)})" if tallies else ""))
    items += [_entry(note, "") for note in profile.derived.notes]
    in_sums = {*game.pool_by_tally, *(stat for each in game.defenses if each.base_stat for stat in each.stats)}
    names = [each.name for each in game.own_stats if each.name not in in_sums] + list(_DAMAGE_STATS)
    if stats := [f"{name} {written(who.sheet.stats[name])}" for name in names if name in who.sheet.stats]:
        items.append(_entry("", ", ".join(stats)))
    return items


def _conditions(fight: Fight, who: Combatant) -> list[Line]:
    items = [_entry(conditions.describe(fight, each), "", "warn") for each in who.conditions]
    items += [
        _entry(name, " (from gear)", "warn") for name in figures.profile(fight.game, who.sheet).derived.conditions
    ]
    notes = (fight.game.condition_notes.get(name) for name in figures.condition_names(fight, who))
    return items + [_entry(note, "", "warn") for note in dict.fromkeys(notes) if note]


def _remarks(who: Combatant) -> list[Line]:
    items = []
    if who.alias and who.alias != who.name and not who.secret:
        items.append(_entry("", f"The players see this one as {who.alias}"))
    if note := who.sheet.stats.get("note"):
        items.append((("Note: ", "dim"), (note, "")))
    return items
