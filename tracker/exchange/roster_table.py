"""Rosters: a header row of stat names, and a combatant on each row below it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice

from rules.errors import Refusal, quoted
from tracker.exchange.rows import MOST_ROWS, Contents, Encounter, Row
from tracker.exchange.spreadsheet_text import restore

MOST_COLUMNS = 1000
_TITLE_ROWS = 50
_NAME_HEADERS = ("name", "monster", "creature", "character", "combatant")
_END = "\0end"
NO_HEADER = "no header row with a name column was found; the first row should read like: name,hp,init_bonus"


def _key(header: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", header.lower()))


def _header_index(grid: Sequence[Sequence[str]]) -> int | None:
    """The first row with a name column, unless that is a title such as `Name` above a wider one."""
    top = [set(map(_key, row[:MOST_COLUMNS])) for row in grid[:_TITLE_ROWS]]
    named = [i for i, keys in enumerate(top) if "name" in keys] or [
        i for i, keys in enumerate(top) if keys & {*_NAME_HEADERS}
    ][:1]
    return max(named, key=lambda index: sum(map(bool, grid[index])), default=None)


def read_delimited(text: str) -> Contents:
    """The separator is the one that gives the widest header."""

    def rows(separator: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)

    def header_width(separator: str) -> int:
        top = list(islice(rows(separator), _TITLE_ROWS))
        index = _header_index(top)
        return 0 if index is None else len(top[index])

    try:
        separator = max(",;\t|", key=header_width)
        grid = list(islice(rows(separator), MOST_ROWS + _TITLE_ROWS + 3))
    except csv.Error as error:
        raise Refusal(f"it is not a table ({error}); look for a quote that is left open") from None
    if grid[-1] != [_END] and grid[-1][-1:] and grid[-1][-1].endswith(_END):
        raise Refusal(f"row {len(grid)} has a quote that is never closed; close it or take it out")
    encounter = read_grid("", grid[:-1])
    if encounter is None:
        raise Refusal(NO_HEADER)
    return Contents([encounter])


def read_grid(name: str, grid: list[list[str]]) -> Encounter | None:
    top = _header_index(grid)
    if top is None:
        return None
    if len(grid) - top - 1 > MOST_ROWS + 1 or any(len(row) > MOST_COLUMNS for row in grid):
        raise Refusal(f"it has more than {MOST_ROWS:,} rows or {MOST_COLUMNS:,} columns; split it up")
    headers = [cell.strip() for cell in grid[top]]
    keys, encounter = [_key(header) or header for header in headers], Encounter(name)
    keys[keys.index(next(each for each in _NAME_HEADERS if each in keys))] = "name"
    for index, key in enumerate(keys):
        if key and key in keys[:index]:
            encounter.faults.append(f"row {top + 1}: the column {quoted(headers[index])} is there twice; keep one.")
    for number, cells in enumerate(grid[top + 1 :], top + 2):
        cells = [restore(cell.strip()) for cell in cells]
        is_comment = bool(cells) and cells[0].startswith(("# ", "```")) and not any(cells[1:])
        if not any(cells) or cells == headers or is_comment:
            continue
        if any(cells[len(headers) :]):
            advice = "a value with a separator in it needs quotes"
            encounter.faults.append(f"row {number}, column {len(headers) + 1}: it has no header; {advice}.")
        row = Row(f"row {number}")
        for index, (key, header, cell) in enumerate(zip(keys, headers, cells, strict=False), 1):
            row.put(key or f"column_{index}", cell, header or f"column {index}")
        encounter.rows.append(row)
    last = {cell.key: cell.text.lower() for row in encounter.rows[1:][-1:] for cell in row.cells}
    if last.get("name") in ("total", "totals", "sum") and "side" not in last:
        encounter.remarks.append(f"Passed over {encounter.rows.pop().place}, which looks like a row of totals.")
    return encounter
