"""One combatant's sheet, with how each figure adds up."""

from rules.combat import actions
from rules.engine.rules import rules_of
from rules.model import figures, levels
from rules.model.encounter import Combatant, Fight
from rules.model.fields import written
from rules.model.profile import profile
from rules.model.tracks import UNBOUNDED, Track
from rules.numbers import added, shown
from tracker.ui.lines import BLANK, Line, flow
from tracker.views import describing

_SHARED_STATS = ("saves", "resist", "immune", "vulnerable", "init_bonus", "auto")


def sheet_lines(fight: Fight, who: Combatant, width: int, height: int) -> list[Line]:
    """As airy as the height allows. If even the tightest is too long, the caller cuts it."""
    groups = [_conditions(fight, who)]
    if not who.marker:
        groups += [defense_sums(fight, who), _attacks(fight, who), _gear(fight, who), _rest(fight, who)]
    else:
        groups.append(_attacks(fight, who) if who.sheet.attacks else [])
    groups = [each for each in (*groups, _remarks(fight, who)) if each]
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
        first, *rest = figures.defense_summands(fight, who, defense.name)
        total = f"{shown(first.value)} {first.label}".rstrip()
        total += "".join(f"{added(part.value)} {part.label}".rstrip() for part in rest)
        items.append(_entry(f"{defense.label} {text}", f" = {total}" if (rest or first.label) and text != "?" else ""))
    return items


def _attacks(fight: Fight, who: Combatant) -> list[Line]:
    """With the reactions. What cannot be used now is dimmed, and says why."""
    game, items = fight.game, []
    for each in profile(game, who.sheet).abilities:
        text, obstacle = (
            describing.ability(game, each.entry).removeprefix(each.name),
            actions.obstacle(fight, who, each),
        )
        items.append(
            _entry(each.name, f"{text} ({obstacle})", "dim") if obstacle else _entry(each.name, text, "accent")
        )
    for entry in who.sheet.reactions:
        items.append(_entry(entry.name, describing.reaction(game, entry).removeprefix(entry.name), "party"))
    return items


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
    game, found = fight.game, profile(fight.game, who.sheet)
    items = []
    if found.derived.hp and who.base_hp is not None:
        items.append(_entry(f"Max HP {figures.max_hp(fight, who)}", f" = {who.base_hp}{added(found.derived.hp)} bonus"))
    if found.reduction:
        items.append(_entry(f"Reduction {found.reduction}", ""))
    for track in found.tracks:
        if track.quiet and track.rises and not levels.level(who, track):
            continue
        tallies = [f"{name} {who.spent[name]}" for name in track.tallies if name != track.name and name in who.spent]
        label = track.name.replace("_", " ") if track.name in found.derived.pools else track.label
        items.append(
            _entry(f"{label} {levels.level(who, track)}{_out_of(track)}", f" ({', '.join(tallies)})" if tallies else "")
        )
    items += [_entry(note, "") for note in (*found.derived.notes, *rules_of(fight).sheet_notes(fight, who))]
    in_sums = {*found.derived.pools, *(stat for each in game.defenses if each.base_stat for stat in each.stats)}
    names = [each.name for each in game.own_stats if each.name not in {*in_sums, *game.long_stats}] + list(
        _SHARED_STATS
    )
    if stats := [
        f"{name.replace('_', ' ')} {written(who.sheet.stats[name])}" for name in names if name in who.sheet.stats
    ]:
        items.append(_entry("", ", ".join(stats)))
    return items


def _out_of(track: Track) -> str:
    return f" of {track.size}" if track.size < UNBOUNDED else ""


def _conditions(fight: Fight, who: Combatant) -> list[Line]:
    items = [_entry(describing.condition(fight, each), "", "warn") for each in who.conditions]
    items += [_entry(name, " (from gear)", "warn") for name in profile(fight.game, who.sheet).derived.conditions]
    rules = rules_of(fight)
    return items + [_entry(word, "", "warn") for word in rules.state_conditions(fight, who)]


def _remarks(fight: Fight, who: Combatant) -> list[Line]:
    items = []
    if who.alias and who.alias != who.name and not who.secret:
        items.append(_entry("", f"The players see this one as {who.alias}"))
    if note := who.sheet.stats.get("note"):
        items.append((("Note: ", "dim"), (note, "")))
    return items + [_entry("", paragraph) for paragraph in fight.game.sheet_text(who.sheet)]
