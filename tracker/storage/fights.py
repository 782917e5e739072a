"""One fight's file. docs/saves.md describes the format."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock
from tinydb import TinyDB

from rules import systems
from rules.errors import Refusal
from rules.text import clean_name
from tracker.documents import Codec, Document
from tracker.faults import reason
from tracker.history import History
from tracker.ledger import Ledger
from tracker.storage import atomic
from tracker.storage.atomic import FORMAT, AtomicStorage, Damaged, Tables


@dataclass(frozen=True)
class Header:
    format: int
    name: str
    system: str
    state: Document
    combatants: int  # the counts tell a file that has lost entries
    actions: int
    position: int
    pending: Document | None = None
    rules: str | None = None


_HEADER = Codec(Header)


@dataclass
class Saved:
    name: str
    ledger: Ledger
    pending: Document | None = None

    def tables(self) -> dict[str, Any]:
        ledger, system = self.ledger, self.ledger.fight.system
        combatants, history = ledger.documents["combatants"], ledger.history
        counts = len(combatants), len(history), history.position
        head = Header(FORMAT, self.name, system.key, ledger.documents["state"], *counts, self.pending, system.source)
        return {"fight": {"1": vars(head)}, "combatants": combatants, "history": history.serialized}


def _read_tables(path: Path) -> tuple[Header, Tables]:
    with TinyDB(path, storage=AtomicStorage) as database:
        tables = database.storage.read()
    if tables is None:
        raise Refusal(f"{path.name} is gone; see what there is with: turnkeeper list")
    document = atomic.header(tables, "fight", path)
    try:
        head = _HEADER.load(document)
        clean_name(head.name)
    except Refusal as refusal:
        raise Damaged(str(refusal)) from None
    counts = {name: len(table) for name, table in tables.items()}
    if counts != {"fight": 1, "combatants": head.combatants, "history": head.actions}:
        raise Damaged("combatants or history have been added or taken out.")
    if not 0 <= head.position <= head.actions:
        raise Damaged("its undo position is outside its history.")
    return head, tables


def read(path: Path) -> Saved:
    head, tables = _read_tables(path)
    try:
        system = systems.of_fight(head.system, head.rules)
        actions = [tables["history"][str(number)] for number in range(1, head.actions + 1)]
        ledger = Ledger(system, head.state, tables["combatants"], History(actions, head.position))
    except (KeyError, orjson.JSONEncodeError):
        raise Damaged("a step of its history is missing or unreadable.") from None
    except Refusal as refusal:
        raise Damaged(str(refusal)) from None
    return Saved(head.name, ledger, head.pending)


def backup_path(path: Path) -> Path:
    return path.parent / "backups" / f"{path.stem}.bak"


class FightFile:
    """The one writer of a fight."""

    def __init__(self, path: Path, name: str) -> None:
        self.path, self._name = path, name
        self._database = TinyDB(path, storage=AtomicStorage)
        self._lock: FileLock | None = None
        self._backed_up = True
        with suppress(OSError):  # in a read-only folder the fight still opens, and saving tries again
            self._hold()
        self._stamp = atomic.stamp(path)

    def _hold(self) -> None:
        busy = f'"{self._name}" is open in another Turnkeeper; close it there, or use show or watch.'
        self._lock = self._lock or atomic.lock(self.path, 0, busy)

    def write(self, saved: Saved) -> None:
        try:
            found = atomic.stamp(self.path)
            if found is None:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            self._hold()
            if found and found != self._stamp:  # somebody else's work is never overwritten
                atomic.keep_copy(self.path, "damaged")
            self._database.storage.write(saved.tables())
        except OSError as error:
            raise Refusal(f"{reason(error).capitalize()}: cannot write to {self.path.parent}.") from None
        self._stamp, self._backed_up = atomic.stamp(self.path), False

    def touch(self) -> None:
        """Puts it first in the list of fights."""
        with suppress(OSError):
            if atomic.stamp(self.path) == self._stamp:
                os.utime(self.path)
                self._stamp = atomic.stamp(self.path)

    def back_up(self) -> None:
        """Copies what was last written, unless that has been done or the file has changed since."""
        if not self._backed_up and atomic.stamp(self.path) == self._stamp:
            with suppress(OSError):
                backup_path(self.path).parent.mkdir(exist_ok=True)
                atomic.replace_file(backup_path(self.path), self.path.read_bytes())
                self._backed_up = True

    def close(self) -> None:
        self.back_up()
        if self._lock:
            self._lock.release()
            self._lock = None
