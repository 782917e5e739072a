"""Reading a file for `import`: its encounter as an order, or all its creatures into the library."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rules.combat import naming, roster
from rules.errors import Refusal, listed
from rules.model.encounter import Combatant
from rules.text import counted, fold
from tracker.commands.entries import Fitter
from tracker.commands.imported import Arrival, enlist
from tracker.exchange.files import choose_encounter, read_file
from tracker.exchange.rows import Contents, Row
from tracker.files.paths import user_path
from tracker.language.lookup import Scope
from tracker.language.slots import Args
from tracker.record.documents import COMBATANT, ENTRY, Codec

if TYPE_CHECKING:
    from tracker.exchange.vault import Progress, Vault

_ARRIVAL = Codec(Arrival)


def prepare(scope: Scope, args: Args) -> None:
    if user_path(args["file"]).is_dir():
        raise Refusal("A folder goes to the library; outside the fight, type: turnkeeper import FOLDER")
    fill_in(scope, args, read_file(Path(args["file"]), args["fields"].get("encoding")))


def fill_in(scope: Scope, args: Args, contents: Contents) -> None:
    """The arguments of an `Import`."""
    encounter = choose_encounter(contents, args["fields"].get("encounter"))
    if len(encounter.rows) > roster.MOST_COMBATANTS:
        raise Refusal(f"A fight holds at most {roster.MOST_COMBATANTS:,} combatants; import this to the library.")
    remarks = _remarks(contents) + encounter.remarks
    fitter = Fitter(scope, bool(args.get("force")), list(encounter.faults), remarks=remarks)
    args["arrivals"] = [_ARRIVAL.dump(each) for each in fitter.fit(encounter.rows)]
    args["effects"] = [ENTRY.dump(each) for each in fitter.effects.values()]
    args |= {"round": encounter.round, "active": encounter.active}
    if contents.stat_blocks and contents.encounters:
        count = counted(len(contents.stat_blocks), "saved stat block")
        fitter.remarks.append(f"The file also has {count}; for those, import it to the library.")
    args |= {"understood": fitter.understood(), "report": fitter.report()}


def _remarks(contents: Contents) -> list[str]:
    if not contents.unread:
        return list(contents.remarks)
    count = counted(len(contents.unread), "stat block")
    return [*contents.remarks, f"Passed over {count}: {listed(contents.unread, 'and', 5)}."]


def rows_for_library(contents: Contents, encounter: str | None) -> tuple[list[Row], list[str]]:
    """With the faults found in reading them. A saved stat block comes last, so it wins over a copy in a fight."""
    chosen = [choose_encounter(contents, encounter)] if encounter else contents.encounters
    rows = [row for each in chosen for row in each.rows] + ([] if encounter else contents.stat_blocks)
    return rows, [fault for each in chosen for fault in each.faults]


def to_library(scope: Scope, contents: Contents, encounter: str | None = None, force: bool = False) -> str:
    rows, faults = rows_for_library(contents, encounter)
    fitter = Fitter(scope, force, faults, remarks=_remarks(contents))
    arrivals = fitter.fit(rows)
    names = {fold(each.add.name) for each in arrivals}
    sheets = []
    for row, arrival in zip(rows, arrivals, strict=True):
        family, number = naming.split_number(arrival.add.name)
        has_twin = number and fold(f"{family} {2 if number == 1 else 1}") in names
        is_copy = contents.usual_game and has_twin and not (row.block and row.block.name == row.name)
        sheets.append(_sheet(fitter, arrival, family if is_copy else arrival.add.name))
    return _keep(fitter, sheets, "file")


def vault_to_library(scope: Scope, vault: "Vault", force: bool, progress: "Progress") -> str:
    """A stat block with a fault is passed over, and the rest are kept in one write."""
    fitter, sheets = Fitter(scope, force), []
    for done, row in enumerate(vault.rows, 1):
        try:
            if row.like and not (row.block and row.block.hp) and not scope.library.creature(row.like, ready_made=True):
                vault.pass_over("starts from a creature that is not here", f"{row.place} ({row.like})")
            else:
                arrival = fitter.fit_one(row)
                sheets.append(_sheet(fitter, arrival, arrival.add.name))
        except Refusal as refusal:
            vault.pass_over("does not fit the game", str(refusal).rstrip("."))
        progress(done, len(vault.rows))
    if not sheets:
        raise Refusal("\n".join(["That folder has no stat block; nothing was imported.", *vault.report()]))
    return "\n".join([_keep(fitter, sheets, "folder"), *vault.report()])


def _sheet(fitter: Fitter, arrival: Arrival, name: str) -> Combatant:
    play = fitter.empty_play()
    (who,) = enlist(play, replace(arrival, count=None))
    kept = roster.rested(play.fight, who)
    kept.name = name
    return kept


def _keep(fitter: Fitter, sheets: Sequence[Combatant], source: str) -> str:
    by_name: dict[str, Combatant] = {}
    twice: dict[str, None] = {}
    for kept in sheets:
        if (rival := by_name.get(fold(kept.name))) and COMBATANT.dump(rival) != COMBATANT.dump(kept):
            twice[kept.name] = None
        by_name[fold(kept.name)] = kept
    if twice:
        fitter.remarks.append(
            f"The {source} has different sheets for {listed(twice, 'and', 10)}; the last one is kept."
        )
    library = fitter.scope.library
    replaced = library.keep(by_name.values(), fitter.effects.values())
    kept_line = f"Kept {counted(len(by_name), 'sheet')} in the library of {library.game.title}.{replaced}"
    return "\n".join([kept_line, *fitter.understood(), *fitter.report()])
