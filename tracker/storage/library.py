"""The creatures, characters and gear that a GM keeps for one game."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Literal, TypeVar

from tinydb import Query, TinyDB
from tinydb.middlewares import CachingMiddleware

from rules import equipment
from rules.encounter import Combatant, Item
from rules.errors import Refusal, listed
from rules.system import System
from rules.text import fold, loose, printable
from tracker import documents
from tracker.documents import COMBATANT, ITEM, Document
from tracker.faults import reason
from tracker.paths import file_stem
from tracker.storage import atomic
from tracker.storage.atomic import FORMAT, AtomicStorage, Damaged, Tables

Shelf = Literal["creatures", "gear"]
SHELVES: tuple[Shelf, ...] = ("creatures", "gear")
_BACKUPS = 20
_Entry = TypeVar("_Entry")


class Library:
    """Reads follow the file as it changes. A write takes the lock and starts from the file, so none is lost."""

    def __init__(self, folder: Path, system: System) -> None:
        self.path = folder / "library" / f"{file_stem(system.key)}.json"
        self.system = system
        self.fault: str | None = None  # while set, the library reads as empty and refuses to be written
        self._stamp: atomic.Stamp | None = None
        self._entries: dict[Shelf, dict[str, Document]] = {shelf: {} for shelf in SHELVES}
        self._sorted: dict[Shelf, list[tuple[str, str]]] = {shelf: [] for shelf in SHELVES}

    def refresh(self) -> None:
        if (found := atomic.stamp(self.path)) == self._stamp:
            return
        self._stamp, self.fault, tables = found, None, {}
        try:
            tables = self._checked(AtomicStorage(self.path))
        except Refusal as refusal:
            self.fault = str(refusal)
        for shelf in SHELVES:
            entries = {fold(each["name"]): each for each in tables.get(shelf, {}).values()}
            self._entries[shelf] = entries
            self._sorted[shelf] = sorted((loose(each["name"]), each["name"]) for each in entries.values())

    def _checked(self, storage: AtomicStorage | CachingMiddleware) -> Tables:
        try:
            tables: Tables | None = storage.read()
            if tables is None:
                return {}
            atomic.header(tables, "library", self.path)
            for each in (entry for shelf in SHELVES for entry in tables.get(shelf, {}).values()):
                name = each.get("name") if isinstance(each, dict) else None
                if not isinstance(name, str) or not (name.isprintable() or name == printable(name)):
                    raise Damaged("an entry has no proper name.")
        except Damaged as fault:
            cause = str(fault).rstrip(".")
            raise Refusal(f"The library is damaged ({cause}); mend or move {self.path}.") from None
        return tables

    def starting_with(self, shelf: Shelf, start: str) -> Iterator[str]:
        """Names in alphabetical order."""
        self.refresh()
        names, wanted = self._sorted[shelf], loose(start)
        rest = (names[index] for index in range(bisect_left(names, (wanted,)), len(names)))
        return (name for _, name in takewhile(lambda pair: pair[0].startswith(wanted), rest))

    def search(self, shelf: Shelf, text: str) -> list[str]:
        """The names that hold every word."""
        self.refresh()
        found = self._sorted[shelf]
        for word in loose(text).split():
            found = [pair for pair in found if word in pair[0]]
        return [name for _, name in found]

    def _document(self, shelf: Shelf, name: str) -> Document | None:
        self.refresh()
        return self._entries[shelf].get(fold(name))

    def has(self, shelf: Shelf, name: str) -> bool:
        return self._document(shelf, name) is not None

    def creature(self, name: str) -> Combatant | None:
        return self._load("creatures", name, documents.load_combatant)

    def item(self, name: str) -> Item | None:
        return self._load("gear", name, documents.load_item)

    def _load(self, shelf: Shelf, name: str, load: Callable[[System, object], _Entry]) -> _Entry | None:
        document = self._document(shelf, name)
        try:
            return load(self.system, document) if document else None
        except Refusal as refusal:
            raise Refusal(f"The library's {name} does not fit this game: {refusal}") from None

    def keep(self, sheets: Collection[Combatant], instead_of: str = "") -> str:
        """With the gear that the library lacks. Returns a remark, to follow a sentence, if sheets were replaced."""
        rivals = ((each, self._document("creatures", each.name)) for each in sheets if each.name != instead_of)
        replaced = [each.name for each, rival in rivals if rival and rival != COMBATANT.dump(each)]
        gear = [item for item in equipment.own_gear(self.system, sheets) if not self.has("gear", item.name)]
        remark = ""
        if replaced:
            try:
                earlier = atomic.keep_copy(self.path, "backups")
                for stale in sorted(earlier.parent.glob(f"{self.path.stem}.*.old"))[:-_BACKUPS]:
                    stale.unlink(missing_ok=True)
            except OSError as error:
                raise self._unwritable(error) from None
            remark = f" That replaces its {listed(replaced, 'and', 4)}; the library as it was is in {earlier.parent}"
        self.change(sheets, gear, [("creatures", instead_of)] * bool(instead_of))
        return remark

    def _unwritable(self, error: OSError) -> Refusal:
        return Refusal(f"Cannot write the library in {self.path.parent}: {reason(error)}.")

    def change(
        self,
        creatures: Iterable[Combatant] = (),
        gear: Iterable[Item] = (),
        delete: Sequence[tuple[Shelf, str]] = (),
    ) -> None:
        """One write. An entry replaces the one of the same name."""
        added: dict[Shelf, dict[str, Document]] = {
            "creatures": {fold(each.name): COMBATANT.dump(each) for each in creatures},
            "gear": {fold(each.name): ITEM.dump(each) for each in gear},
        }
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            held = atomic.lock(self.path, 10, "Another Turnkeeper is holding the library; try again.")
            try:
                self._write(added, delete)
            finally:
                held.release()
        except OSError as error:
            raise self._unwritable(error) from None

    def _write(self, added: dict[Shelf, dict[str, Document]], delete: Sequence[tuple[Shelf, str]]) -> None:
        cache = CachingMiddleware(AtomicStorage)  # type: ignore[no-untyped-call]
        database = TinyDB(self.path, storage=cache)
        if not self._checked(cache):
            database.table("library").insert({"format": FORMAT, "system": self.system.key})
        for shelf, entries in added.items():
            gone = {*entries, *(fold(name) for where, name in delete if where == shelf)}
            if gone:
                table = database.table(shelf, cache_size=0)
                table.remove(Query().name.map(fold).test(gone.__contains__))
                table.insert_multiple(entries.values())
        database.close()  # the one write, reached only if all went well
