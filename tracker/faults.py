"""What happens when Turnkeeper itself is at fault."""

from contextlib import suppress
from pathlib import Path

from rules.text import printable


def report_bug(folder: Path, error: Exception) -> str:
    """Keeps the traceback for a bug report, and returns a sentence for the GM."""
    import traceback

    log = folder / "errors.log"
    with suppress(OSError), log.open("a", encoding="utf-8", errors="replace") as file:
        file.write("".join(traceback.format_exception(error)) + "\n")
    return printable(f"Turnkeeper met a bug ({type(error).__name__}) and changed nothing; the details are in {log}.")
