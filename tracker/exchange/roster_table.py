"""Rosters: a header row of stat names, and a combatant on each row below it."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from rules.errors import Refusal, listed, quoted
from tracker.exchange.rows import MOST_ROWS, Contents, Encounter, Row
from tracker.exchange.spreadsheet_text import restore

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MOST_COLUMNS = 1000
_TITLE_ROWS = 50
_LARGEST_UNPACKED = 50_000_000
_MOST_CELLS = 2_000_000
_NAME_HEADERS = ("name", "monster", "creature", "character", "combatant")
_END = "\0end"
_NO_HEADER = "no header row with a name column was found; the first row should read like: name,hp,init_bonus"
_CELL_ADDRESS = re.compile(rb"""\br\s*=\s*["']([A-Za-z]*)([0-9]+)["']""")
_VALUELESS = re.compile(
    rb'<c r="([A-Z]+[0-9]+)"(?:[^>]{0,80} t="e"|(?![^>]{0,80} t="str")[^>]{0,80}><f>[^<]*</f>(?!<v>[^<]))'
)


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
    encounter = _encounter("", grid[:-1])
    if encounter is None:
        raise Refusal(_NO_HEADER)
    return Contents([encounter])


def read_workbook(data: bytes) -> Contents:
    from python_calamine import CalamineWorkbook

    try:
        valueless = _inspect(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: _grid(book.get_sheet_by_name(name, load_merged_cells=True)) for name in book.sheet_names}
    except Refusal:
        raise
    except Exception as error:  # a broken archive fails in many ways
        raise Refusal(f"it is not a whole xlsx workbook ({error}); save it again") from None
    found = (_encounter(name, grid) for name, grid in sheets.items())
    if not (encounters := [each for each in found if each]):
        raise Refusal(_NO_HEADER)
    for encounter in encounters if valueless else ():
        # The archive does not say cheaply which sheet a cell is on, so only a lone sheet can be blamed.
        (encounter.faults if len(sheets) == 1 else encounter.remarks).append(
            f"cell {listed(valueless, 'and')}: there is an error or a formula without its result; recalculate and save."
        )
    return Contents(encounters)


def _grid(sheet: "CalamineSheet") -> list[list[str]]:
    """A cell merged over several rows stands for each of them."""
    grid = [list(map(_cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _) in (sheet.merged_cell_ranges or [])[:MOST_ROWS]:
        for row in grid[top + 1 : bottom + 1]:
            row[column : column + 1] = grid[top][column : column + 1]
    return grid


def _inspect(data: bytes) -> list[str]:
    """Returns the cells that would be read as empty though they are not.

    It also refuses a sheet with a far-off cell, since a sheet is read as a full rectangle.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal("it is not an xlsx workbook; save it as xlsx or CSV")
        if sum(each.file_size for each in archive.infolist()) > _LARGEST_UNPACKED:
            raise Refusal(f"it unpacks to more than {_LARGEST_UNPACKED // 10**6} MB; keep only the roster in it")
        cells, valueless = 0, []
        for name in archive.namelist():
            if name.endswith(".xml"):
                xml = archive.read(name)
                valueless += [each.decode() for each in _VALUELESS.findall(xml)]
                addresses = [each for each in _CELL_ADDRESS.findall(xml) if each[0]]
                width = max((int(letters, 36) for letters, _ in addresses), default=0)
                cells += width * max((int(number) for _, number in addresses), default=0)
        if cells > _MOST_CELLS:
            raise Refusal(f"its sheets span more than {_MOST_CELLS:,} cells; delete the far rows and columns")
    return valueless


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _encounter(name: str, grid: list[list[str]]) -> Encounter | None:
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
