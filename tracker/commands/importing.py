"""`import`: a file's encounter into a fight as one action, or all its creatures into the library."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from rules.combat import conditions, initiative, naming, roster
from rules.dice.expressions import parse_dice
from rules.engine.play import Play
from rules.errors import Refusal
from rules.model.encounter import Combatant, Condition, Sheet
from rules.text import counted, fold, printable
from tracker.commands.actions import recruit
from tracker.commands.entries import Fitter
from tracker.exchange.files import choose_encounter, read_file
from tracker.exchange.rows import Contents, Row
from tracker.language.lookup import Scope
from tracker.language.slots import Args
from tracker.record.documents import COMBATANT


def prepare(scope: Scope, args: Args) -> None:
    contents = read_file(Path(args["file"]), args["fields"].get("encoding"))
    encounter = choose_encounter(contents, args["fields"].get("encounter"))
    if len(encounter.rows) > roster.MOST_COMBATANTS:
        raise Refusal(f"A fight holds at most {roster.MOST_COMBATANTS:,} combatants; import this to the library.")
    fitter = Fitter(
        scope, bool(args.get("force")), list(encounter.faults), remarks=contents.remarks + encounter.remarks
    )
    args |= {"entries": fitter.fit(encounter.rows), "round": encounter.round, "active": encounter.active}
    if contents.stat_blocks:
        count = counted(len(contents.stat_blocks), "saved stat block")
        fitter.remarks.append(f"The file also has {count}; for those, import it to the library.")
    args["report"] = fitter.report()


def run(play: Play, args: Args) -> None:
    fight, entries = play.fight, args["entries"]
    rows = [_enlist(play, entry) for entry in entries]
    added = [who for row in rows for who in row]
    families = Counter(naming.split_number(who.name)[0] for who in added)
    for who in added:
        family, number = naming.split_number(who.name)
        who.numbered |= bool(number) and families[family] > 1
    groups: dict[str, int] = {}
    for entry, row in zip(entries, rows, strict=True):
        if "init_group" in entry:
            for who in row:
                who.group = groups.setdefault(entry["init_group"], who.id)
    resumes = bool(args["round"]) and not fight.round
    if resumes:
        _resume(play, added, rows[args["active"]][0], args["round"])
    else:
        initiative.arrive(play, added)
    for entry, row in zip(entries, rows, strict=True):
        for who in row:
            for name, turns, edge, of in entry["tags"]:
                owner = rows[of][0] if of is not None else who
                timer = conditions.make_timer(fight, who, turns, edge, owner) if turns else None
                if timer and edge == "end" and owner.id == fight.active:  # the turn under way is one of them
                    timer = replace(timer, turns=timer.turns - 1)
                conditions.impose(play, who, Condition(name, {}, timer))
    play.tell("note", "Imported {0} from {1}", counted(len(added), "combatant"), printable(Path(args["file"]).name))
    for line in args["report"]:
        play.tell("warning", "{0}", line)
    if args["round"] and not resumes:
        play.tell("warning", "This fight has started, so the file's round and turn were not taken over.")


def _enlist(play: Play, entry: Args) -> list[Combatant]:
    fight, name = play.fight, entry["name"]
    count = play.roll("count", Combatant(0, name, Sheet()), parse_dice(entry.get("count", "1"))).total
    if count < 1:
        return []
    is_free = all(fold(who.name) != fold(name) for who in fight.combatants)
    wanted = recruit(fight, {**entry, "count": count, "name": name if is_free else naming.split_number(name)[0]})
    added = roster.enlist(play, replace(wanted, keeps_name=is_free and "count" not in entry))
    for who in added:
        who.temp_hp = entry.get("temp_hp", 0)
        who.taken = entry.get("damage_taken", 0) if who.hp is None else 0
        if "hp_dice" in entry:
            who.sheet = replace(who.sheet, stats={**who.sheet.stats, "hp": entry["hp_dice"]})
        if entry["initiative"] is not None:
            initiative.seat(fight, who, entry["initiative"])
    return added


def _resume(play: Play, added: list[Combatant], active: Combatant, round_number: int) -> None:
    """Takes up a fight that was under way, in the file's order."""
    fight = play.fight
    initiative.roll_for(play, [who for who in fight.combatants if who.initiative is None and not who.benched])
    for first, second in pairwise(added):
        if first.initiative == second.initiative and second.place < first.place:
            initiative.place_beside(fight, second, True, first)
    fight.begun, fight.round, fight.active, fight.moves = True, round_number, active.id, ()
    for who in fight.combatants:
        who.acted = round_number if who.place <= active.place else round_number - 1
    play.tell("round", "Round {0}", round_number)
    play.tell("turn", "{0}'s turn", active)


def rows_for_library(contents: Contents, encounter: str | None) -> tuple[list[Row], list[str]]:
    """With the faults found in reading them. A saved stat block comes last, so it wins over a copy in a fight."""
    chosen = [choose_encounter(contents, encounter)] if encounter else contents.encounters
    rows = [row for each in chosen for row in each.rows] + ([] if encounter else contents.stat_blocks)
    return rows, [fault for each in chosen for fault in each.faults]


def to_library(scope: Scope, contents: Contents, encounter: str | None = None, force: bool = False) -> str:
    rows, faults = rows_for_library(contents, encounter)
    fitter = Fitter(scope, force, faults, remarks=list(contents.remarks))
    sheets: dict[str, Combatant] = {}
    entries = fitter.fit(rows)
    names = {fold(entry["name"]) for entry in entries}
    for entry in entries:
        play = fitter.empty_play()
        family, number = naming.split_number(entry["name"])
        is_copy = contents.usual_game and number and fold(f"{family} {2 if number == 1 else 1}") in names
        (who,) = _enlist(play, {key: value for key, value in entry.items() if key != "count"})
        kept = roster.rested(play.fight, who)
        kept.name = family if is_copy else entry["name"]
        if (rival := sheets.get(fold(kept.name))) and COMBATANT.dump(rival) != COMBATANT.dump(kept):
            fitter.remarks.append(f"The file has different sheets for {kept.name}; the last one is kept.")
        sheets[fold(kept.name)] = kept
    replaced = scope.library.keep(sheets.values())
    kept_line = f"Kept {counted(len(sheets), 'sheet')} in the library of {scope.fight.game.title}.{replaced}"
    return "\n".join([kept_line, *fitter.report()])
