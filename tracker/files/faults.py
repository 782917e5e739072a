"""Putting errors into words for the GM."""

from contextlib import suppress
from pathlib import Path

from rules.errors import Refusal
from rules.text import printable


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def explain(folder: Path, error: Exception) -> str:
    return str(error) if isinstance(error, Refusal) else report_bug(folder, error)


def report_bug(folder: Path, error: Exception) -> str:
    """Keeps the traceback for a bug report, and returns a sentence for the GM."""
    import traceback

    log = folder / "errors.log"
    with suppress(OSError), log.open("a", encoding="utf-8", errors="replace") as file:
        file.write("".join(traceback.format_exception(error)) + "\n")
    return printable(f"Turnkeeper met a bug ({type(error).__name__}) and changed nothing; the details are in {log}.")
