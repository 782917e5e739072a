"""Reading a file of any kind that can be imported, and choosing among its encounters."""

from pathlib import Path

from rules.errors import Refusal, listed, quoted
from rules.text import fold, printable
from tracker.exchange.rows import MOST_ROWS, Contents, Encounter
from tracker.textfiles import decode, read_bytes

LARGEST_FILE = 20_000_000


def read_file(path: Path, encoding: str | None = None) -> Contents:
    data, suffix = read_bytes(path, LARGEST_FILE), path.suffix.lower()
    try:
        if data.startswith(b"PK\x03\x04") or suffix in (".xlsx", ".xls"):
            from tracker.exchange.roster_table import read_workbook

            return read_workbook(data)
        text, remark = decode(data, path.name, encoding)
        if suffix == ".json":
            from tracker.exchange.improved_initiative import read_backup as read
        elif suffix in (".md", ".markdown"):
            from tracker.exchange.obsidian import read_note as read
        else:
            from tracker.exchange.roster_table import read_delimited as read
        contents = read(text)
        if remark:
            contents.remarks.append(remark)
        if len(contents.stat_blocks) + sum(len(each.rows) for each in contents.encounters) > MOST_ROWS:
            raise Refusal(f"it has more than {MOST_ROWS:,} entries; split it up")
        return contents
    except Refusal as refusal:
        raise Refusal(printable(f"Cannot import {path.name}: {str(refusal).rstrip('.')}.")) from None


def choose_encounter(contents: Contents, wanted: str | None) -> Encounter:
    """By name or number."""
    encounters = contents.encounters
    if not encounters:
        raise Refusal("That file has stat blocks but no encounter; import it to the library, without a fight.")
    fitting = [each for each in encounters if wanted is None or fold(each.name) == fold(wanted)]
    if wanted and not fitting:
        fitting = [each for number, each in enumerate(encounters, 1) if str(number) == wanted]
    if len(fitting) != 1:
        names = listed((f"({number}) {quoted(each.name)}" for number, each in enumerate(encounters, 1)), "and", 50)
        raise Refusal(f"That file has {names}; choose with --encounter NAME, or on screen with encounter=NAME.")
    return fitting[0]
