"""Reading a file for `import`: its encounter as an order, or all its creatures into the library."""

from dataclasses import replace
from pathlib import Path

from rules.combat import naming, roster
from rules.errors import Refusal
from rules.model.encounter import Combatant
from rules.text import counted, fold
from tracker.commands.entries import Fitter
from tracker.commands.imported import Arrival, enlist
from tracker.exchange.files import choose_encounter, read_file
from tracker.exchange.rows import Contents, Row
from tracker.language.lookup import Scope
from tracker.language.slots import Args
from tracker.record.documents import COMBATANT, ENTRY, Codec

_ARRIVAL = Codec(Arrival)


def prepare(scope: Scope, args: Args) -> None:
    contents = read_file(Path(args["file"]), args["fields"].get("encoding"))
    encounter = choose_encounter(contents, args["fields"].get("encounter"))
    if len(encounter.rows) > roster.MOST_COMBATANTS:
        raise Refusal(f"A fight holds at most {roster.MOST_COMBATANTS:,} combatants; import this to the library.")
    fitter = Fitter(
        scope, bool(args.get("force")), list(encounter.faults), remarks=contents.remarks + encounter.remarks
    )
    args["arrivals"] = [_ARRIVAL.dump(each) for each in fitter.fit(encounter.rows)]
    args["effects"] = [ENTRY.dump(each) for each in fitter.effects.values()]
    args |= {"round": encounter.round, "active": encounter.active}
    if contents.stat_blocks:
        count = counted(len(contents.stat_blocks), "saved stat block")
        fitter.remarks.append(f"The file also has {count}; for those, import it to the library.")
    args["report"] = fitter.report()


def rows_for_library(contents: Contents, encounter: str | None) -> tuple[list[Row], list[str]]:
    """With the faults found in reading them. A saved stat block comes last, so it wins over a copy in a fight."""
    chosen = [choose_encounter(contents, encounter)] if encounter else contents.encounters
    rows = [row for each in chosen for row in each.rows] + ([] if encounter else contents.stat_blocks)
    return rows, [fault for each in chosen for fault in each.faults]


def to_library(scope: Scope, contents: Contents, encounter: str | None = None, force: bool = False) -> str:
    rows, faults = rows_for_library(contents, encounter)
    fitter = Fitter(scope, force, faults, remarks=list(contents.remarks))
    sheets: dict[str, Combatant] = {}
    arrivals = fitter.fit(rows)
    names = {fold(each.add.name) for each in arrivals}
    for arrival in arrivals:
        play = fitter.empty_play()
        family, number = naming.split_number(arrival.add.name)
        is_copy = contents.usual_game and number and fold(f"{family} {2 if number == 1 else 1}") in names
        (who,) = enlist(play, replace(arrival, count=None))
        kept = roster.rested(play.fight, who)
        kept.name = family if is_copy else arrival.add.name
        if (rival := sheets.get(fold(kept.name))) and COMBATANT.dump(rival) != COMBATANT.dump(kept):
            fitter.remarks.append(f"The file has different sheets for {kept.name}; the last one is kept.")
        sheets[fold(kept.name)] = kept
    replaced = scope.library.keep(sheets.values(), fitter.effects.values())
    kept_line = f"Kept {counted(len(sheets), 'sheet')} in the library of {scope.fight.game.title}.{replaced}"
    return "\n".join([kept_line, *fitter.report()])
