"""Files of older formats, brought up to today's as they are read. The file itself changes only with the next save."""

from pathlib import Path

from rules.errors import Refusal
from tracker.record.documents import Document
from tracker.record.pages import Pages
from tracker.storage.atomic import Damaged, Tables

FORMAT = 2


def format_of(tables: Tables, kind: str, path: Path) -> int:
    """`kind` is the table whose one document says what the file is."""
    document = tables.get(kind, {}).get("1")
    found = document.get("format") if isinstance(document, dict) else None
    if not isinstance(found, int) or found < 1:
        raise Damaged("it has no format number.")
    if found > FORMAT:
        raise Refusal(f"{path.name} was saved by a newer Turnkeeper (format {found}); upgrade to open it.")
    return found


def fight_from_format_1(tables: Tables) -> Tables:
    """It had one document for each step, and one line of play."""
    head, steps, pages = dict(tables["fight"]["1"]), tables.get("history", {}), Pages()
    if head.get("actions") != len(steps):
        raise Damaged("steps of its history have been added or taken out.")
    try:
        for number in range(1, len(steps) + 1):
            pages.append(_step_from_format_1(steps[str(number)]))
        head["state"] = {key: value for key, value in head["state"].items() if key != "vanished"}
    except (KeyError, TypeError, AttributeError):
        raise Damaged("its state or a step of its history is missing or unreadable.") from None
    head |= {"format": 2, "last": len(steps)}
    history = {str(number): page for number, page in enumerate(pages.documents, 1)}
    return {**tables, "fight": {**tables["fight"], "1": head}, "history": history}


def _step_from_format_1(step: Document) -> Document:
    """Who vanished from the players' log is no longer saved: it follows from the steps that hid them."""
    try:
        return {**step, "changes": [each for each in step["changes"] if each[0] != ["state", "vanished"]]}
    except (LookupError, TypeError):  # it changed nothing, or is damaged and will say so when it is undone
        return step
