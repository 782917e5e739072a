"""Commands for how the table plays: dice and house rules."""

from dataclasses import dataclass

from rules.combat import health
from rules.dice.expressions import parse_dice
from rules.engine import events
from rules.engine.play import Play
from rules.model.encounter import DiceMode, nobody
from rules.model.fields import changed, written
from rules.model.game import Game
from tracker.commands.orders import Plain
from tracker.language.command import Command
from tracker.language.lookup import Scope
from tracker.language.slots import Amount, Args, OneOf

_DICE_MODES = {
    "players": "the party announces its totals, and the tracker rolls the rest",
    "auto": "the tracker rolls everything",
    "manual": "every roll asks what the dice show",
}


@dataclass(frozen=True, kw_only=True)
class RollDice(Plain):
    amount: str


@dataclass(frozen=True, kw_only=True)
class SetDice(Plain):
    mode: DiceMode


def _roll(play: Play, order: RollDice) -> None:
    dice = parse_dice(order.amount)
    play.tell(events.Rolled, dice, play.roll("roll", nobody(), dice))


def _dice_mode(mode: DiceMode) -> str:
    return f"Dice: {mode} ({_DICE_MODES[mode]})"


def _set_dice(play: Play, order: SetDice) -> None:
    play.fight.dice = order.mode
    play.tell(events.Remark, _dice_mode(order.mode))


def _set_rule(play: Play, order: Plain) -> None:
    fight = play.fight
    fight.game = fight.game.under(changed(fight.house_rules, order.fields))
    fight.house_rules = fight.game.house
    health.stop_at_zero(fight)
    for name in order.fields:
        play.tell(events.Remark, f"House rule {name} is now {written(fight.house_rules[name])}")


def _list_rules(scope: Scope, args: Args) -> str | None:
    if args["fields"]:
        return None
    game = scope.fight.game
    rules = game.house_rules.items()
    return "\n".join(f"{name}={written(game.house[name])} ({rule.takes}): {rule.about}" for name, rule in rules)


def commands(game: Game) -> list[Command]:
    mode = OneOf("mode", "a mode", optional=True, names=lambda scope, args: _DICE_MODES, what="a dice mode")
    return [
        Command("roll DICE", "Have the tracker roll", _roll, (Amount(lacks="dice, such as 2d6+3"),)),
        Command(
            "dice players|auto|manual",
            "Choose who rolls",
            _set_dice,
            (mode,),
            tell=lambda scope, args: None if args["mode"] else _dice_mode(scope.fight.dice),
        ),
        Command(
            "rule NAME=VALUE",
            "Set a house rule; alone, list them",
            _set_rule,
            fields=game.house_rules,
            tell=_list_rules,
        ),
    ]
