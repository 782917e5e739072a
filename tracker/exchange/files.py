"""Reading a file of any kind that can be imported, and choosing among its encounters."""

import re
from pathlib import Path

import orjson

from rules.errors import Refusal, listed, quoted
from rules.text import fold, printable
from tracker.exchange import foreign
from tracker.exchange.rows import MOST_ROWS, Contents, Encounter
from tracker.files.textfiles import decode, read_bytes

LARGEST_FILE = 20_000_000
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*[{"])')


def read_file(path: Path, encoding: str | None = None) -> Contents:
    data = read_bytes(path, LARGEST_FILE)
    try:
        contents = _read_data(data, path, encoding)
        if len(contents.stat_blocks) + sum(len(each.rows) for each in contents.encounters) > MOST_ROWS:
            raise Refusal(f"it has more than {MOST_ROWS:,} entries; split it up")
        return contents
    except Refusal as refusal:
        raise Refusal(printable(f"Cannot import {path.name}: {str(refusal).rstrip('.')}.")) from None


def _read_data(data: bytes, path: Path, encoding: str | None) -> Contents:
    if kind := foreign.binary_kind(data):
        raise foreign.unreadable(kind)
    if data.startswith(b"PK\x03\x04") or path.suffix.lower() == ".xlsx":
        from tracker.exchange.workbook import read_workbook

        return read_workbook(data)
    text, remark = decode(data, path.name, encoding)
    contents = _read_text(text, path.suffix.lower())
    if remark:
        contents.remarks.append(remark)
    return contents


def _read_text(text: str, suffix: str) -> Contents:
    """A reader is imported only when it is needed, to keep starting quick."""
    if suffix in (".md", ".markdown"):
        from tracker.exchange.obsidian import read_note

        return read_note(text)
    if kind := foreign.markup_kind(text):
        raise foreign.unreadable(kind)
    if suffix == ".json" or _JSON_START.match(text):
        return _read_json(text)
    from tracker.exchange.roster_table import read_delimited

    return read_delimited(text)


def _read_json(text: str) -> Contents:
    from tracker.exchange.improved_initiative import is_backup, read_backup

    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise Refusal(f"line {error.lineno} is not valid JSON; the file may be cut short") from None
    if not is_backup(document):
        raise foreign.unreadable(foreign.json_kind(document))
    return read_backup(document)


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
