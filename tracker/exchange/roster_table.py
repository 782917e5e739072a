"""Rosters: a header row of stat names, and a combatant on each row below it."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from itertools import islice

from rules.errors import Refusal, quoted
from tracker.exchange.rows import MOST_ROWS, Contents, Encounter, Row
from tracker.exchange.spreadsheet_text import restore

MOST_COLUMNS = 1000
_TITLE_ROWS = 50
_LARGEST_UNPACKED = 50_000_000
_MOST_CELLS = 2_000_000
_SYNONYMS = {"hit_points": "hp", "initiative": "init", "initiative_bonus": "init_bonus", "notes": "note"}
_SYNONYMS |= {"qty": "count", "quantity": "count", "weapon": "attack"}
_NO_HEADER = "no header row with a name column was found; the first row should read like: name,hp,init_bonus"
_CELL_ADDRESS = re.compile(rb"""\br\s*=\s*["']([A-Za-z]*)([0-9]+)["']""")


def _key(header: str) -> str:
    key = "_".join(re.findall(r"[^\W_]+", header.lower()))
    return _SYNONYMS.get(key, key)


def _header_index(grid: Sequence[Sequence[str]]) -> int | None:
    """The first row with a name column, unless that is a title such as `Name` above a wider one."""
    named = [index for index, row in enumerate(grid[:_TITLE_ROWS]) if "name" in map(_key, row[:MOST_COLUMNS])]
    return max(named, key=lambda index: sum(map(bool, grid[index])), default=None)


def read_delimited(text: str) -> Contents:
    """The separator is the one that gives the widest header."""

    def rows(separator: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)

    def header_width(separator: str) -> int:
        top = list(islice(rows(separator), _TITLE_ROWS))
        index = _header_index(top)
        return 0 if index is None else len(top[index])

    try:
        separator = max(",;\t|", key=header_width)
        grid = list(islice(rows(separator), MOST_ROWS + _TITLE_ROWS + 1))
    except csv.Error as error:
        raise Refusal(f"it is not a table ({error}); look for a quote that is left open") from None
    encounter = _encounter("", grid)
    if encounter is None:
        raise Refusal(_NO_HEADER)
    return Contents([encounter])


def read_workbook(data: bytes) -> Contents:
    from python_calamine import CalamineWorkbook

    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except Refusal:
        raise
    except Exception as error:  # a broken archive fails in many ways
        raise Refusal(f"it is not a whole xlsx workbook ({error}); save it again") from None
    found = (_encounter(name, [list(map(_cell_text, row)) for row in grid]) for name, grid in sheets.items())
    if not (encounters := [each for each in found if each]):
        raise Refusal(_NO_HEADER)
    return Contents(encounters)


def _check_size(data: bytes) -> None:
    """A sheet is read as a full rectangle, so one far-off cell could take all the memory there is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal("it is not an xlsx workbook; save it as xlsx or CSV")
        if sum(each.file_size for each in archive.infolist()) > _LARGEST_UNPACKED:
            raise Refusal(f"it unpacks to more than {_LARGEST_UNPACKED // 10**6} MB; keep only the roster in it")
        cells = 0
        for name in archive.namelist():
            if name.endswith(".xml"):
                addresses = [each for each in _CELL_ADDRESS.findall(archive.read(name)) if each[0]]
                width = max((int(letters, 36) for letters, _ in addresses), default=0)
                cells += width * max((int(number) for _, number in addresses), default=0)
        if cells > _MOST_CELLS:
            raise Refusal(f"its sheets span more than {_MOST_CELLS:,} cells; delete the far rows and columns")


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _encounter(name: str, grid: list[list[str]]) -> Encounter | None:
    top = _header_index(grid)
    if top is None:
        return None
    if len(grid) - top - 1 > MOST_ROWS or any(len(row) > MOST_COLUMNS for row in grid):
        raise Refusal(f"it has more than {MOST_ROWS:,} rows or {MOST_COLUMNS:,} columns; split it up")
    headers = [cell.strip() for cell in grid[top]]
    keys, encounter = [_key(header) or header for header in headers], Encounter(name)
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
