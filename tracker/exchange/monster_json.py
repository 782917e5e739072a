"""Monsters in JSON: one, a list, a page of Open5e's, Fantasy Statblocks' `data.json` or a 5e.tools bestiary."""

from typing import Any

from rules.errors import quoted
from tracker.exchange.block_rows import row_of_record
from tracker.exchange.blocks import five_tools
from tracker.exchange.blocks.records import Record, is_monster, keyed
from tracker.exchange.rows import Row


def read_monsters(document: Any, faults: list[str]) -> list[Row]:
    """Nothing for JSON of another kind. A monster that cannot be read adds to `faults`."""
    entries, is_five_tools = _entries(document)
    rows = []
    for number, entry in enumerate(entries, 1):
        try:
            record: Record = keyed(five_tools.as_record(entry) if is_five_tools else entry)
            row = row_of_record(f"monster {number}", record)
        except (AttributeError, TypeError, ValueError, LookupError, RecursionError):
            row = None
        if row:
            rows.append(row)
        else:
            name = entry.get("name") if isinstance(entry, dict) else None
            faults.append(f"{quoted(name) if isinstance(name, str) else f'monster {number}'} has no HP or AC")
    return rows


def _entries(document: Any) -> tuple[list[Any], bool]:
    if is_monster(document):
        return [document], False
    if isinstance(document, dict):
        if isinstance(document.get("monster"), list):
            return document["monster"], True
        if isinstance(document.get("monsters"), list):  # the plugin keeps each beside its name
            return [each[-1] if isinstance(each, list) and each else each for each in document["monsters"]], False
        document = document.get("results")
    if not isinstance(document, list):
        return [], False
    entries = [each.get("fields", each) if isinstance(each, dict) else each for each in document]
    return entries if any(map(is_monster, entries)) else [], False
