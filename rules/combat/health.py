"""Damage, healing and temporary hit points."""

from collections.abc import Sequence

from rules.dice.expressions import Dice
from rules.engine.play import Play
from rules.engine.table import Roll
from rules.errors import Refusal
from rules.model.encounter import Combatant, Fight
from rules.model.figures import max_hp, profile


def soften(
    fight: Fight, who: Combatant, amount: int, kind: str | None, half: bool, raw: bool = False
) -> tuple[int, list[str]]:
    """The damage that gets through, and what changed it."""
    stats, steps = who.sheet.stats, []
    amount = max(0, amount)
    if half:
        amount //= 2
        steps.append("halved")
    if kind:
        if kind in stats.get("resist", ()):
            amount //= 2
            steps.append("resisted")
        if kind in stats.get("vulnerable", ()):
            amount *= 2
            steps.append("vulnerable")
        if kind in stats.get("immune", ()):
            return 0, ["immune"]
    if not raw and (reduction := profile(fight.game, who.sheet).reduction):
        amount = max(0, amount - reduction)
        steps.append(f"reduction {reduction}")
    return amount, steps


def lose(fight: Fight, who: Combatant, amount: int) -> None:
    """Takes damage that has got through off temporary HP, then HP."""
    absorbed = min(who.temp_hp, amount)
    who.temp_hp -= absorbed
    amount -= absorbed
    if not amount:
        return
    who.wounded = True
    if who.hp is None:
        who.taken += amount
    elif fight.game.house["negative_hp"] == "on":
        who.hp -= amount
    else:
        who.hp = max(0, who.hp - amount)


def hurt(
    play: Play,
    who: Combatant,
    roll: Roll,
    amount: int,
    kind: str | None,
    half: bool = False,
    raw: bool = False,
    by: Combatant | None = None,
) -> None:
    """Deals `amount`, which is the roll's total unless the game has changed it."""
    through, steps = soften(play.fight, who, amount, kind, half, raw)
    was_down, temp_before = who.down, who.temp_hp
    lose(play.fight, who, through)
    if play.events is None:
        return
    if amount != roll.total:
        steps.insert(0, f"counts as {amount}")
    if temp_before > who.temp_hp:
        steps.append(f"{temp_before - who.temp_hp} off temporary HP")
    public = "{0} takes {1}" if who.side == "party" else "{0} is hurt" if through and not who.down else ""
    what = f"{through} {kind}" if kind else through
    values = (who, what, _working(roll, steps), _left(play.fight, who))
    play.tell("damage", "{0} takes {1}{2}, {3}", *values, public=public, by=by, amount=through)
    if who.down and not was_down:
        play.tell("down", "{0} is down", who, public="{0} is down")


def _working(roll: Roll, steps: list[str]) -> str:
    if roll.natural is not None and roll.dice.terms:
        return f" ({', '.join([f'{roll.dice}: {roll}', *steps])})"
    return f" ({', '.join([str(roll), *steps])})" if steps else ""


def _left(fight: Fight, who: Combatant) -> str:
    return f"{who.taken} taken in all" if who.hp is None else f"now {who.hp}/{max_hp(fight, who)}"


def vulnerable_ones(targets: Sequence[Combatant]) -> list[Combatant]:
    """The targets without the markers."""
    if not (found := [each for each in targets if not each.marker]):
        raise Refusal(f"{targets[0].name} is a marker, which has no hit points; name a combatant instead.")
    return found


def _amount(play: Play, key: str, targets: Sequence[Combatant], dice: Dice, purpose: str) -> Roll:
    if dice.most + dice.modifier < 0:
        raise Refusal("The amount cannot be negative; type damage or heal, and leave out the minus.")
    return play.roll(key, play.fight.find(play.fight.active) or targets[0], dice, purpose=purpose)


def damage(play: Play, targets: Sequence[Combatant], dice: Dice, kind: str | None, half: bool, raw: bool) -> None:
    targets = vulnerable_ones(targets)
    roll = _amount(play, "damage", targets, dice, "damage")
    active = play.fight.find(play.fight.active)
    for who in targets:
        hurt(play, who, roll, roll.total, kind, half, raw, by=None if who is active else active)


def heal(play: Play, targets: Sequence[Combatant], dice: Dice) -> None:
    targets = vulnerable_ones(targets)
    roll = _amount(play, "heal", targets, dice, "healing")
    amount = max(0, roll.total)
    for who in targets:
        most = max_hp(play.fight, who)
        if who.hp is None or most is None:
            gained = amount
            who.taken = max(0, who.taken - amount)
        else:
            gained = min(amount, most - who.hp)
            who.hp += gained
        working = _working(roll, ["up to the maximum"] if gained < amount else [])
        public = "{0} regains {1}" if who.side == "party" else "{0} is healed"
        values = (who, gained, working, _left(play.fight, who))
        play.tell("heal", "{0} regains {1}{2}, {3}", *values, public=public, amount=gained)


def grant_temporary(play: Play, targets: Sequence[Combatant], dice: Dice) -> None:
    targets = vulnerable_ones(targets)
    roll = _amount(play, "heal", targets, dice, "temporary HP")
    for who in targets:
        working = _working(roll, ["the higher stays"] if who.temp_hp else [])
        who.temp_hp = max(who.temp_hp, roll.total)
        public = "{0} has {1} temporary HP" if who.side == "party" else ""
        play.tell("note", "{0} has {1} temporary HP{2}", who, who.temp_hp, working, public=public)


def stop_at_zero(fight: Fight) -> None:
    """For HP that fell lower while a house rule allowed it."""
    for who in fight.combatants:
        if who.hp is not None and fight.game.house["negative_hp"] == "off":
            who.hp = max(0, who.hp)


def follow_maximum(fight: Fight, who: Combatant) -> None:
    """After the maximum has changed. That never heals or kills, except that the unhurt stay full during set-up."""
    most = max_hp(fight, who)
    if who.hp is not None and most is not None:
        who.hp = min(who.hp, most) if fight.begun or who.wounded else most
