"""The parts of commands that reach outside the fight, or only answer."""

import re
from collections.abc import Iterable
from itertools import islice

from rules.combat import roster
from rules.errors import Refusal, listed
from rules.model.fields import written
from rules.text import printable
from tracker.commands.actions import DICE_MODES, named
from tracker.files.paths import user_path
from tracker.language.lookup import Scope
from tracker.language.slots import Args
from tracker.record.documents import COMBATANT, ITEM

_COUNT_FIRST = re.compile(r"[x×]?([0-9]+)[x×]? (.+)")


def look_in_library(scope: Scope, args: Args) -> None:
    if kept := scope.library.creature(args["name"]):
        args["name"], args["kept"] = kept.name, COMBATANT.dump(kept)
    elif (counted := _COUNT_FIRST.fullmatch(args["name"])) and not args.get("name_quoted"):
        raise Refusal(
            f"For {counted[1]} of them type: add {counted[2]} x{counted[1]}; if that is all a name, quote it."
        )
    elif scope.library.fault:
        args["warning"] = scope.library.fault


def fetch_party(scope: Scope, args: Args) -> None:
    saved = scope.folder.read(scope.folder.find(args["name"]))
    there, here = saved.ledger.fight, scope.fight.game
    if there.game.key != here.key:
        raise Refusal(f'"{saved.name}" is a {there.game.title} fight; name one of {here.title}.')
    args["party"] = [COMBATANT.dump(who) for who in sorted(there.combatants, key=lambda w: w.id) if who.side == "party"]
    if not args["party"]:
        raise Refusal(f'"{saved.name}" has no party; name another fight.')


def keep(scope: Scope, args: Args) -> str:
    fight = scope.fight
    if isinstance(args["who"], dict):
        item = ITEM.load(args["who"])
        scope.library.change(gear=[item])
        return f"Kept {item.name} in the library."
    wearers, sheets, names = named(fight, args["who"]), {}, []
    for who in wearers:
        if (kept := roster.rested(fight, who)).name not in sheets:  # of several copies, the first
            sheets[kept.name] = kept
            names.append(kept.name if kept.name == who.name else f"{who.name}'s sheet as {kept.name}")
    return f"Kept {listed(names, 'and')} in the library.{scope.library.keep(sheets.values())}"


def list_rules(scope: Scope, args: Args) -> str | None:
    if args["fields"]:
        return None
    game = scope.fight.game
    return "\n".join(
        f"{name}={written(game.house[name])} ({rule.takes}): {rule.about}" for name, rule in game.house_rules.items()
    )


def list_gear(scope: Scope, args: Args) -> str | None:
    if args["name"]:
        return None
    if args["fields"]:
        raise Refusal("That lacks the item's name; type gear NAME, then its fields.")
    lines = [f"{item.name}: {scope.fight.game.describe_item(item)}" for item in scope.items.values()]
    return "\n".join(lines) or "There is no gear yet; type gear NAME, then its fields."


def say_dice_mode(scope: Scope, args: Args) -> str | None:
    return None if args["mode"] else f"Dice: {scope.fight.dice} ({DICE_MODES[scope.fight.dice]})"


def fight_names(scope: Scope, start: str) -> Iterable[str]:
    return (each.name for each in scope.folder.recent() if each.party and each.system == scope.fight.game.key)


def file_names(scope: Scope, start: str) -> Iterable[str]:
    folder = start[: max(start.rfind("/"), start.rfind("\\")) + 1]
    try:
        paths = sorted(islice(user_path(folder or ".").iterdir(), 2000))
    except (OSError, ValueError):
        return ()
    begun = start[len(folder) :].lower()
    fitting = (path for path in paths if path.name.lower().startswith(begun) and not path.name.startswith("."))
    return (printable(folder + path.name) + ("/" if path.is_dir() else "") for path in fitting)
