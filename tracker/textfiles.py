"""Reading the files that people bring."""

from pathlib import Path

from rules.errors import Refusal, quoted
from tracker.paths import user_path


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with user_path(path).open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "that is not a path"
        raise Refusal(f"Cannot read {quoted(path.name or str(path))}: {reason.lower()}; check the path.") from None
    if len(data) > most_bytes:
        raise Refusal(f"{quoted(path.name)} is too large; the limit is {most_bytes / 1e6:g} MB.")
    return data


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise Refusal(f"{quoted(name)} is not a text file; save it as UTF-8.")
    return str(match)


def read_text(path: Path, most_bytes: int) -> str:
    return decode(read_bytes(path, most_bytes), path.name)
