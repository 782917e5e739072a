"""What each command does with the arguments that were read for it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from rules.combat import attack as attacking
from rules.combat import conditions, equipment, health, initiative, pools, roster, sheets, turns
from rules.dice.expressions import parse_dice
from rules.engine.play import Play
from rules.errors import Refusal
from rules.model import figures
from rules.model.encounter import Attack, Combatant, Condition, Fight, Item, Sheet, Side
from rules.model.fields import Field, Fields, Kind, Values, by_name, changed, choice, flag, written
from rules.text import clean_name, fold
from tracker.language.slots import Args
from tracker.record import documents
from tracker.record.documents import ITEM

Action = Callable[[Play, Args], None]
_SIDE_WORDS = dict.fromkeys(("foes", "enemy", "monster"), "foe") | dict.fromkeys(("pc", "player", "ally"), "party")
SIDE = choice("side", "party or foe", ("foe", "party"), "foe", **_SIDE_WORDS)
ATTACK_NAME = Field("attack", Kind.TEXT, "the name of its attack")
ADD_FLAGS = by_name(
    flag("party", "a player's character or ally"),
    flag("foe", "a foe, whatever the library says"),
    flag("hidden", "not shown to the players"),
    flag("bench", "waits on the bench until it is told to join"),
    flag("group", "the copies roll initiative once"),
    flag("marker", "takes turns but cannot be attacked, as a lair action"),
)


def named(fight: Fight, ids: Iterable[int]) -> list[Combatant]:
    """In the order named."""
    by_id = {who.id: who for who in fight.combatants}
    return [by_id[each] for each in ids]


def _targets(play: Play, args: Args) -> list[Combatant]:
    return named(play.fight, args["who"])


def on_all(rule: Callable[[Play, Sequence[Combatant]], None]) -> Action:
    return lambda play, args: rule(play, _targets(play, args))


def on_each(rule: Callable[[Play, Combatant], None]) -> Action:
    def run(play: Play, args: Args) -> None:
        for who in _targets(play, args):
            rule(play, who)

    return run


def on_those_who_can(rule: Callable[[Play, Combatant], None]) -> Action:
    """Refused only if it is refused for all of them."""

    def run(play: Play, args: Args) -> None:
        targets, refusals = _targets(play, args), []
        for who in targets:
            try:
                rule(play, who)
            except Refusal as refusal:
                refusals.append(refusal)
        if len(refusals) == len(targets):
            raise refusals[0]

    return run


def plainly(rule: Callable[[Play], None]) -> Action:
    return lambda play, args: rule(play)


def _only(values: Values, fields: Fields) -> Values:
    return {name: value for name, value in values.items() if name in fields}


def _stats_and_gear(fight: Fight, values: Values) -> tuple[Values, list[Item] | None]:
    stats = _only(values, fight.game.stats)
    gear = stats.pop("gear", None)
    return stats, None if gear is None else [ITEM.load(each) for each in gear]


def recruit(fight: Fight, args: Args) -> roster.Recruit:
    values = args["fields"]
    stats, gear = _stats_and_gear(fight, values)
    side: Side | None = values.get("side") or ("party" if values.get("party") else "foe" if values.get("foe") else None)
    if (values.get("party") and side != "party") or (values.get("foe") and side != "foe"):
        raise Refusal("That names both sides; type party or foe.")
    kept = documents.load_combatant(fight.game, args["kept"]) if args.get("kept") else None
    if args.get("count", 1) < 1:
        raise Refusal("That would add nobody; type x1 or more.")
    attacks = [Attack(each["name"], each["fields"]) for each in args.get("attacks", ())]
    if (first := changed({}, _only(values, fight.game.attack_fields))) or values.get("attack"):
        attacks.append(Attack(clean_name(values.get("attack") or "Strike"), first))
    return roster.Recruit(
        clean_name(args["name"]),
        args.get("count", 1),
        stats,
        gear,
        attacks,
        kept,
        side,
        hidden=bool(values.get("hidden")),
        benched=bool(values.get("bench")),
        marker=bool(values.get("marker")),
        group=bool(values.get("group")),
    )


def add(play: Play, args: Args) -> None:
    if args.get("warning"):
        play.tell("warning", "{0}", args["warning"])
    roster.add(play, recruit(play.fight, args))


def set_stats(play: Play, args: Args) -> None:
    values = args["fields"]
    if not values:
        raise Refusal("That lacks a stat to change; type something like hp=12.")
    stats, gear = _stats_and_gear(play.fight, values)
    if values.get("side"):
        stats["side"] = values["side"]
    for who in _targets(play, args):
        if values.get("name"):
            roster.rename(play, who, clean_name(values["name"]))
        if stats or gear is not None or not values.get("name"):
            sheets.set_stats(play, who, stats, gear)


def rename(play: Play, args: Args) -> None:
    roster.rename(play, _targets(play, args)[0], args["name"])


def bring(play: Play, args: Args) -> None:
    roster.bring(play, [documents.load_combatant(play.fight.game, each) for each in args["party"]])


def weapon(play: Play, args: Args) -> None:
    for who in _targets(play, args):
        sheets.give_attack(play, who, Attack(args["name"], changed({}, args["fields"])))


def disarm(play: Play, args: Args) -> None:
    for who in _targets(play, args):
        if any(fold(each.name) == fold(args["attack"]) for each in who.sheet.attacks):
            sheets.take_attack(play, who, args["attack"])


def define_gear(play: Play, args: Args) -> None:
    values = dict(args["fields"])
    like = values.pop("like", None) or {}
    equipment.define(play, Item(clean_name(args["name"]), changed(like.get("fields", {}), values)))


def equip(play: Play, args: Args) -> None:
    item = ITEM.load(args["item"])
    flags = {name: True for name, value in args["fields"].items() if value}
    for who in _targets(play, args):
        equipment.equip(play, who, Item(item.name, item.fields | flags))


def unequip(play: Play, args: Args) -> None:
    for who in _targets(play, args):
        if any(fold(each.name) == fold(args["item"]) for each in who.sheet.gear):
            equipment.unequip(play, who, args["item"])


def start(play: Play, args: Args) -> None:
    turns.start(play, named(play.fight, args["fields"].get("surprised") or ()))


def move(play: Play, args: Args) -> None:
    (other,), after = named(play.fight, args["other"]), args["where"] == "after"
    for who in _targets(play, args)[:: -1 if after else 1]:  # so that several keep the order named
        initiative.move(play, who, after, other)


def planned_attacks(fight: Fight, args: Args) -> tuple[list[tuple[Combatant, Attack]], int]:
    """Each attacker with the attack as it is made this once, and the edge that all of them have."""
    if not args.get("by") and fight.active is None:
        raise Refusal("It is nobody's turn; type start first, or name the attacker with by.")
    values, planned = args["fields"], []
    for who in named(fight, args.get("by") or [fight.active or 0]):
        known = figures.attacks(fight, who)
        chosen = next((each for each in known if fold(each.name) == fold(args.get("with") or known[0].name)), None)
        if chosen is None:
            raise Refusal(f"{who.name} has no {args['with']}; leave out with, or name other attackers.")
        planned.append((who, attacking.adjusted(chosen, _only(values, fight.game.attack_fields), args.get("plus", 0))))
    return planned, bool(values.get("adv")) - bool(values.get("dis"))


def attack(play: Play, args: Args) -> None:
    planned, edge = planned_attacks(play.fight, args)
    for _, each in planned if _only(args["fields"], play.fight.game.attack_fields) else ():
        sheets.check_attack(play, each)
    attacking.volley(play, planned, _targets(play, args), edge)


def damage(play: Play, args: Args) -> None:
    values = args["fields"]
    half, raw = bool(values.get("half")), bool(values.get("raw"))
    health.damage(play, _targets(play, args), parse_dice(args["amount"]), values.get("type"), half, raw)


def heal(play: Play, args: Args) -> None:
    health.heal(play, _targets(play, args), parse_dice(args["amount"]))


def temp(play: Play, args: Args) -> None:
    health.grant_temporary(play, _targets(play, args), parse_dice(args["amount"]))


def spend(play: Play, args: Args) -> None:
    for who in _targets(play, args):
        pools.spend(play, who, args["pool"], args["count"] or 1)


def refund(play: Play, args: Args) -> None:
    on_those_who_can(partial(pools.refund, name=args["pool"], amount=args["count"] or 1))(play, args)


def condition(play: Play, args: Args) -> None:
    values, fight = args["fields"], play.fight
    owners = named(fight, values.get("of") or ())
    if len(owners) > 1:
        raise Refusal("A timer follows one combatant; name one after of=.")
    effects = changed({}, _only(values, fight.game.effect_fields))
    for who in _targets(play, args):
        timer = conditions.make_timer(fight, who, args["count"], values.get("until"), owners[0] if owners else None)
        conditions.impose(play, who, Condition(args["name"].lower(), effects, timer))


def clear(play: Play, args: Args) -> None:
    conditions.clear(play, _targets(play, args), args["name"])


def roll(play: Play, args: Args) -> None:
    dice = parse_dice(args["amount"])
    play.tell("note", "Rolled {0}: {1}", dice, play.roll("roll", Combatant(0, "", Sheet()), dice))


DICE_MODES = {
    "players": "the party announces its totals, and the tracker rolls the rest",
    "auto": "the tracker rolls everything",
    "manual": "every roll asks what the dice show",
}


def dice(play: Play, args: Args) -> None:
    play.fight.dice = args["mode"]
    play.tell("note", "Dice: {0} ({1})", args["mode"], DICE_MODES[args["mode"]])


def rule(play: Play, args: Args) -> None:
    fight = play.fight
    fight.game = fight.game.under(changed(fight.house_rules, args["fields"]))
    fight.house_rules = fight.game.house
    health.stop_at_zero(fight)
    for name in args["fields"]:
        play.tell("note", "House rule {0} is now {1}", name, written(fight.house_rules[name]))
