"""Changes to a combatant's stats and attacks."""

from collections.abc import Sequence
from dataclasses import replace

from rules.combat import equipment, health, initiative, pools
from rules.dice.expressions import parse_dice
from rules.engine.play import Play
from rules.errors import Refusal
from rules.model import figures
from rules.model.encounter import Attack, Combatant, Fight, Item
from rules.model.fields import Values, changed, written
from rules.numbers import LARGEST, exact, signed, stored
from rules.text import fold

MOST_ATTACKS = 50


def write_stats(play: Play, who: Combatant, values: Values, gear: Sequence[Item] | None) -> None:
    """Everything but hit points. Gear goes on first, so that a figure given by name includes it."""
    game = play.fight.game
    plain = {k: v for k, v in values.items() if k not in ("hp", "max_hp") and k not in game.defense_by_name}
    who.sheet = replace(who.sheet, stats=changed(who.sheet.stats, plain))
    if gear is not None:
        equipment.dress(play, who, gear)
    named = {name: values[name] for name in game.defense_by_name if name in values}
    for _ in named:  # one defense may be built on another
        for name, value in named.items():
            _give_defense(play.fight, who, name, value)
    for pool in game.pools:
        if pool.name in values:
            pools.clear(who, pool.tallies)


def _give_defense(fight: Fight, who: Combatant, name: str, value: int | str | None) -> None:
    sheet, base_stat = who.sheet, fight.game.defense_by_name[name].base_stat
    if value is None:
        who.sheet = replace(sheet, given=changed(sheet.given, {name: None}))
        return
    gap = exact(value) - figures.profile(fight.game, sheet).totals[name]
    if base_stat and (gap or name not in sheet.given):
        base = fight.game.stat(sheet, base_stat) + gap
        if not -LARGEST <= base <= LARGEST:
            raise Refusal(f"That would make {base_stat} {base}; keep it within ±{LARGEST:,}.")
        stats = {**sheet.stats, base_stat: base}
        who.sheet = replace(sheet, stats=stats, given={**sheet.given, name: 0})
    elif gap or name not in sheet.given:
        who.sheet = replace(sheet, given={**sheet.given, name: stored(exact(sheet.given.get(name, 0)) + gap)})


def set_maximum(fight: Fight, who: Combatant, most: int) -> None:
    """`most` is the figure to show, with the gear now worn."""
    who.base_hp = most - figures.profile(fight.game, who.sheet).derived.hp
    if who.hp is None:
        who.hp, who.taken = max(0, most - who.taken), 0


def set_current(play: Play, who: Combatant, hp: int) -> None:
    most = figures.max_hp(play.fight, who) or hp
    if hp > most:
        raise Refusal(f"{who.name}'s maximum is {most} HP; to go higher, type hp={hp} max_hp={hp}.")
    if hp < 0 and play.fight.game.house["negative_hp"] == "off":
        raise Refusal("HP stops at 0; type hp=0, or allow less with: rule negative_hp=on")
    who.hp = hp
    who.wounded = who.wounded or hp < most


def roll_hp(play: Play, who: Combatant, text: str) -> int:
    dice = parse_dice(text)
    total = play.roll("hp", who, dice).total
    return max(1, total) if dice.terms else total


def set_stats(play: Play, who: Combatant, values: Values, gear: Sequence[Item] | None) -> None:
    fight = play.fight
    before = figures.summary(fight, who)
    values = dict(values)
    side = values.pop("side", None)
    who.side = side or who.side
    write_stats(play, who, values, gear)
    _set_hit_points(play, who, values)
    if "init" in values:
        fight.moves = tuple(move for move in fight.moves if move.who != who.id)
        if values["init"] is not None or not fight.round:
            initiative.seat(fight, who, values["init"])
    elif not initiative.was_moved(who):
        initiative.seat(fight, who, who.initiative)
    fight.sort()
    shown = ("hp", "max_hp", *fight.game.defense_by_name, *(pool.name for pool in fight.game.pools))
    said = [f"{name} {written(value) or 'cleared'}" for name, value in values.items() if name not in shown]
    said += [f"side {side}"] if side else []
    said += [f"wears {', '.join(item.name for item in gear) or 'nothing'}"] if gear is not None else []
    said += figures.differences(before, figures.summary(fight, who))
    play.tell("note", "{0}: {1}", who, ", ".join(said) or "no figure changes")


def _set_hit_points(play: Play, who: Combatant, values: Values) -> None:
    if "hp" in values and values["hp"] is None:
        who.hp = who.base_hp = None
        return
    hp = roll_hp(play, who, values["hp"]) if "hp" in values else None
    most = values.get("max_hp") or (hp if who.hp is None else None)
    if most is not None:
        if most < 1:
            raise Refusal(f"{who.name} has no maximum yet; give max_hp=N as well.")
        set_maximum(play.fight, who, most)
        who.sheet = replace(who.sheet, stats=changed(who.sheet.stats, {"hp": None}))
    health.follow_maximum(play.fight, who)
    if hp is not None:
        set_current(play, who, hp)


def check_attack(play: Play, attack: Attack) -> None:
    if fault := play.fight.game.attack_fault(attack):
        play.forbid(fault)


def learn_attack(play: Play, who: Combatant, attack: Attack) -> None:
    """Replaces the attack of the same name where it stands, so the default stays the default."""
    check_attack(play, attack)
    known = {fold(each.name): each for each in who.sheet.attacks} | {fold(attack.name): attack}
    if len(known) > MOST_ATTACKS:
        raise Refusal(f"{who.name} has {MOST_ATTACKS} attacks already; take one away with disarm.")
    who.sheet = replace(who.sheet, attacks=tuple(known.values()))


def give_attack(play: Play, who: Combatant, attack: Attack) -> None:
    learn_attack(play, who, attack)
    play.tell("note", "{0} has {1}", who, describe_attack(play.fight, attack))


def take_attack(play: Play, who: Combatant, name: str) -> None:
    who.sheet = replace(who.sheet, attacks=tuple(each for each in who.sheet.attacks if fold(each.name) != fold(name)))
    play.tell("note", "{0} no longer has {1}", who, name)


def attack_title(attack: Attack, bonus: int) -> str:
    """No `+0`, since the game may add to the roll what the attack does not."""
    return f"{attack.name} {signed(bonus)}" if bonus else attack.name


def describe_attack(fight: Fight, attack: Attack) -> str:
    """`Sword +5 against Reflex, 1d8+3 fire, two handed`."""
    rest = {name: value for name, value in attack.fields.items() if value is not False and name != "vs"}
    target = fight.game.targeted(attack)
    against = f" against {fight.game.defense_by_name[target].label}" if target else ""
    words = [
        f"{attack_title(attack, rest.pop('bonus', 0))}{against}",
        f"{rest.pop('damage', fight.game.attack_fields['damage'].default)} {rest.pop('type', '')}".strip(),
    ]
    for name, value in rest.items():
        words.append(name.replace("_", " ") + ("" if value is True else f" {written(value)}"))
    return ", ".join(words)
