"""The table of commands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from rules.combat import roster, turns
from rules.engine.play import Play
from rules.errors import Refusal
from rules.model.fields import Field, Kind, by_name, choice, flag
from rules.model.game import Game
from rules.text import fold
from tracker.commands import actions, errands
from tracker.commands.actions import ADD_FLAGS, ATTACK_NAME, SIDE, on_all, on_each, on_those_who_can, plainly
from tracker.language import slots
from tracker.language.command import Command
from tracker.language.lookup import Scope
from tracker.language.slots import Amount, Args, Count, Gear, NewName, OneOf, Text, Who
from tracker.language.words import Word, joined

_WHO, _ONE = Who(), Who(single=True)
_POOL = OneOf("pool", "a pool", names=lambda scope, args: scope.fight.game.pool_by_tally, what="a pool in this game")


@lru_cache(maxsize=32)
def commands(game: Game) -> dict[str, Command]:
    own = [Command(f"{each.name} WHO", each.about, on_those_who_can(each.run), (_WHO,)) for each in game.commands]
    every = [*_roster(game), *_sheets(game), *_turns(), *_blows(game), *own, *_table(game)]
    return {command.name: command for command in every}


def _roster(game: Game) -> list[Command]:
    kept = Text("name", "a name", suggest=lambda scope, start: scope.library.starting_with("creatures", start))
    return [
        Command(
            "add NAME [xN] [stat=value…] [party] [hidden] [bench] [group] [marker]",
            "Add foes or party members, from the library if it has NAME",
            actions.add,
            (kept,),
            game.stats | ADD_FLAGS | by_name(SIDE, ATTACK_NAME) | game.attack_fields,
            patterns={"count": re.compile(r"[x×]([0-9]+)")},
            prepare=errands.look_in_library,
            late_flags=tuple(game.attack_fields),
        ),
        Command("rename WHO NAME", "Give another name", actions.rename, (_ONE, NewName())),
        Command("remove WHO", "Take out of the fight", on_all(roster.remove), (_WHO,)),
        Command("hide WHO", "Keep from the players' view", on_all(partial(roster.set_hidden, hidden=True)), (_WHO,)),
        Command("reveal WHO", "Show to the players", on_all(partial(roster.set_hidden, hidden=False)), (_WHO,)),
        Command(
            "bench WHO",
            "Set aside, as reinforcements: no turns, and unseen by the players",
            on_all(roster.bench),
            (_WHO,),
        ),
        Command("join WHO", "Bring in from the bench", on_all(roster.join), (Who(benched=True),)),
        Command(
            "keep WHO",
            "Save sheets to the library, unhurt and rested; or an item, by its name",
            slots=(_WhoOrItem(),),
            tell=errands.keep,
            uses_files=True,
        ),
        Command(
            "bring FIGHT",
            "Copy another fight's party here, with wounds, gear and spent resources",
            actions.bring,
            (Text("name", "the other fight's name", suggest=errands.fight_names),),
            prepare=errands.fetch_party,
            uses_files=True,
        ),
        Command(
            "import FILE [encounter=NAME] [encoding=NAME]",
            "Add a roster, an Obsidian note or an Improved Initiative backup",
            _import,
            (Text("file", "a file's path", suggest=errands.file_names),),
            by_name(
                Field("encounter", Kind.TEXT, "which one, if the file has several"),
                Field("encoding", Kind.WORD, "such as cp1250, for a file that is not Unicode"),
            ),
            prepare=_read_import,
            uses_files=True,
        ),
    ]


def _sheets(game: Game) -> list[Command]:
    attack_name = NewName("name", "the attack's name", known=slots.own_attacks)
    return [
        Command(
            "set WHO stat=value…",
            "Change stats; hp is the current value, and an empty value takes a stat away",
            actions.set_stats,
            (_WHO,),
            game.stats | by_name(SIDE, Field("name", Kind.TEXT, "another name")),
        ),
        Command(
            "weapon WHO NAME [field=value…]",
            "Give or replace an attack; the first is the default",
            actions.weapon,
            (_WHO, attack_name),
            game.attack_fields,
        ),
        Command(
            "disarm WHO ATTACK",
            "Take an attack away",
            actions.disarm,
            (_WHO, OneOf("attack", "an attack", names=slots.own_attacks, what="an attack of theirs")),
        ),
        Command(
            "gear NAME [like=ITEM] [field=value…]",
            "Define an item for this fight; alone, list the gear",
            actions.define_gear,
            (Text("name", "a name", optional=True),),
            by_name(Field("like", Kind.ITEM, "an item to start from")) | game.gear_fields,
            tell=errands.list_gear,
        ),
        Command(
            " ".join(["equip WHO ITEM", *(f"[{each.name}]" for each in game.wear_flags)]),
            "Put armor or other gear on, in place of what is in its slot",
            actions.equip,
            (_WHO, Gear()),
            by_name(*game.wear_flags),
        ),
        Command(
            "unequip WHO ITEM",
            "Take gear off",
            actions.unequip,
            (_WHO, OneOf("item", "an item", names=slots.worn_items, what="being worn")),
        ),
    ]


def _turns() -> list[Command]:
    where = _OneWord("where", "before or after", names=lambda scope, args: ("before", "after"), what="a place")
    surprised = Field("surprised", Kind.WHO, "they lose round 1 and cannot react until their first turn")
    return [
        Command("start [surprised=WHO]", "Roll initiative and begin round 1", actions.start, fields=by_name(surprised)),
        Command("next", "Go to the next turn, or start", plainly(turns.next_turn)),
        Command("delay", "Pass the turn on, to take it later", plainly(turns.delay)),
        Command("resume WHO", "End this turn and give WHO the delayed one", on_each(turns.resume), (_ONE,)),
        Command(
            "move WHO before|after WHO",
            "Change the order by hand",
            actions.move,
            (_WHO, where, Who("other", "whom to stand beside", optional=False, single=True)),
        ),
        Command("reroll", "Roll initiative anew for all but markers", plainly(turns.reroll)),
        Command("end", "Return to set-up; wounds, gear and spent resources stay", plainly(turns.end)),
    ]


def _blows(game: Game) -> list[Command]:
    damage_fields = by_name(game.attack_fields["type"], flag("half", "halved"), flag("raw", "skips reduction"))
    timer = by_name(
        choice("until", "ends as a turn starts or ends", ("start", "end")), Field("of", Kind.WHO, "whose turn that is")
    )
    name = NewName("name", "a condition", known=slots.common_conditions, then_number=True)
    borne = OneOf("name", "a condition", names=slots.borne_conditions, what="a condition of theirs")
    weapon = OneOf("with", "an attack", names=slots.attackers_attacks, what="one of the attacker's attacks")
    return [
        Command(
            "attack WHO [with ATTACK] [by WHO] [+N|-N] [adv|dis] [field=value…]",
            "Attack, by the active combatant unless by says otherwise",
            actions.attack,
            (Who(fallen=False),),
            game.attack_fields | by_name(flag("adv", "the better of two rolls"), flag("dis", "the worse of two")),
            clauses={"by": Who("by", "the attacker", fallen=False), "with": weapon},
            patterns={"plus": re.compile(r"([+-][0-9]+)")},
        ),
        Command(
            "damage WHO AMOUNT [half] [type=…] [raw]", "Deal damage", actions.damage, (_WHO, Amount()), damage_fields
        ),
        Command("heal WHO AMOUNT", "Restore hit points, up to the maximum", actions.heal, (_WHO, Amount())),
        Command("temp WHO AMOUNT", "Give temporary hit points; the higher stays", actions.temp, (_WHO, Amount())),
        Command(
            "condition WHO NAME [ROUNDS] [until=start|end] [of=WHO] [field=value…]",
            "Set a condition, with a timer and effects if you like",
            actions.condition,
            (_WHO, name, Count()),
            timer | game.effect_fields,
        ),
        Command("clear WHO NAME", "End a condition", actions.clear, (_WHO, borne)),
        Command("spend WHO POOL [N]", "Spend from a pool by hand", actions.spend, (_WHO, _POOL, Count())),
        Command("refund WHO POOL [N]", "Give back to a pool by hand", actions.refund, (_WHO, _POOL, Count())),
    ]


def _table(game: Game) -> list[Command]:
    mode = OneOf("mode", "a mode", True, names=lambda scope, args: actions.DICE_MODES, what="a dice mode")
    return [
        Command("roll DICE", "Have the tracker roll", actions.roll, (Amount(lacks="dice, such as 2d6+3"),)),
        Command("dice players|auto|manual", "Choose who rolls", actions.dice, (mode,), tell=errands.say_dice_mode),
        Command(
            "rule NAME=VALUE",
            "Set a house rule; alone, list them",
            actions.rule,
            fields=game.house_rules,
            tell=errands.list_rules,
        ),
        # The session itself carries these out.
        Command("undo", "Take back the last action, or the last answer at a prompt"),
        Command("redo", "Do the undone action again"),
        Command("undone [N]", "List the undone steps that were played over, or bring some back", slots=(Count(),)),
        Command("cancel", "Drop the action that is asking"),
    ]


class _OneWord(OneOf):
    most_words = 1


@dataclass(frozen=True)
class _WhoOrItem(Who):
    """Reads as a list of ids, or else as an item."""

    def read(self, scope: Scope, words: Sequence[Word], args: Args) -> slots.Reading:
        try:
            return super().read(scope, words, args)
        except Refusal:
            if fold(joined(words)) not in scope.items:
                raise
            return Gear().read(scope, words, args)


def _read_import(scope: Scope, args: Args) -> None:
    from tracker.commands import importing  # its readers are slow to load

    importing.prepare(scope, args)


def _import(play: Play, args: Args) -> None:
    from tracker.commands import importing

    importing.run(play, args)
