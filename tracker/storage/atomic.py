"""A TinyDB storage whose file is always whole, and the lock that keeps writers apart."""

import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout
from tinydb.storages import Storage

from rules.errors import Refusal
from tracker.faults import reason

FORMAT = 1
LARGEST_FILE = 200_000_000
Tables = dict[str, dict[str, Any]]
Stamp = tuple[int, int, int]


class Damaged(Refusal):
    """A file is not as Turnkeeper wrote it. It is left alone."""


class AtomicStorage(Storage):
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Tables | None:
        """None only if there is no file: an empty one is damaged, not new."""
        try:
            if self.path.stat().st_size > LARGEST_FILE:
                raise Damaged(f"it is larger than {LARGEST_FILE // 10**6} MB.")
            tables = orjson.loads(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except orjson.JSONDecodeError:
            raise Damaged("it is empty, cut off or not JSON.") from None
        except OSError as error:
            raise Refusal(f"Cannot read {self.path}: {reason(error)}.") from None
        if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
            raise Damaged("it is not a TinyDB file.")
        return tables

    def write(self, data: Mapping[str, Mapping[str, Any] | bytearray]) -> None:
        """A table may come as its members in JSON, which spares a long history being serialized or copied again."""
        parts: list[bytes | bytearray] = []
        for name, table in data.items():
            parts += [b",\n" if parts else b"{", orjson.dumps(name), b":"]
            parts += [b"{", table, b"}"] if isinstance(table, bytearray) else [orjson.dumps(table)]
        replace_file(self.path, *parts, b"}\n" if parts else b"{}\n")


def header(tables: Tables, table: str, path: Path) -> dict[str, Any]:
    """The document that says what the file is. A migration of an older format would start here."""
    document = tables.get(table, {}).get("1")
    found = document.get("format") if isinstance(document, dict) else None
    if not isinstance(document, dict) or not isinstance(found, int) or found < 1:
        raise Damaged("it has no format number.")
    if found > FORMAT:
        raise Refusal(f"{path.name} was saved by a newer Turnkeeper (format {found}); upgrade to open it.")
    return document


def replace_file(path: Path, *parts: bytes | bytearray) -> None:
    """After a crash at any moment the file holds either all of the old bytes or all of the new."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        _rename(draft, path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise
    if sys.platform != "win32":
        with suppress(OSError):  # some file systems cannot sync a folder
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def _rename(draft: Path, path: Path) -> None:
    for _ in range(40 if sys.platform == "win32" else 0):  # Windows refuses while a reader has the file open
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.005)
    draft.replace(path)


def keep_copy(path: Path, subfolder: str) -> Path:
    """Copies the file, under a name that nothing else will take."""
    copy = path.parent / subfolder / f"{path.stem}.{time.time_ns()}.old"
    copy.parent.mkdir(exist_ok=True)
    replace_file(copy, path.read_bytes())
    return copy


def stamp(path: Path) -> Stamp | None:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def lock(path: Path, wait: float, busy: str) -> FileLock:
    """Acquires the file's lock. The system drops it when its process dies, so it is never stale."""
    held = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        held.acquire(timeout=wait, poll_interval=0.005)
    except Timeout:
        raise Refusal(busy) from None
    return held
