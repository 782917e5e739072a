"""The folder of fights: finding, making, renaming, deleting and restoring them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from rules import systems
from rules.encounter import FightState
from rules.errors import Refusal, listed, quoted
from rules.system import System
from rules.text import clean_name, fold, printable
from tracker.documents import STATE
from tracker.faults import reason
from tracker.history import History
from tracker.ledger import Ledger
from tracker.paths import file_stem
from tracker.settings import load_settings
from tracker.storage import atomic, fights
from tracker.storage.atomic import Damaged
from tracker.storage.fights import FightFile, Saved

_RECENT = 20


@dataclass(frozen=True)
class Summary:
    path: Path
    name: str
    system: str = ""
    round: int = 0
    combatants: int = 0
    party: int = 0
    asking: bool = False
    fault: str | None = None

    @property
    def game(self) -> str:
        return systems.TITLES.get(self.system, self.system)

    @property
    def progress(self) -> str:
        if self.fault:
            return f"cannot be opened: {self.fault}"
        stage = f"round {self.round}" if self.round else "set-up"
        return f"{stage}, {self.combatants} in it" + (", at a prompt" if self.asking else "")


class DamagedFight(Refusal):
    def __init__(self, path: Path, fault: Damaged) -> None:
        self.path, self.cause = path, str(fault).rstrip(".")
        self.name = printable(path.stem)
        self.has_backup = False
        with suppress(Refusal):
            self.name = fights.read(fights.backup_path(path)).name
            self.has_backup = True
        advice = f'for the last good backup, run: turnkeeper restore "{self.name}"'
        super().__init__(
            f"{printable(path.name)} is damaged ({self.cause}) and is left as it is; "
            + (advice if self.has_backup else "there is no backup of it.")
        )


def blank(name: str, system: System, state: FightState) -> Saved:
    return Saved(name, Ledger(system, STATE.dump(state), {}, History()))


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._summaries: dict[Path, tuple[atomic.Stamp | None, Summary]] = {}

    def files(self) -> list[Path]:
        """The last played first."""
        return _newest_first(self.path, "*.json")

    def deleted(self) -> list[Path]:
        return _newest_first(self.path / "trash", "*.old")

    def summary(self, path: Path) -> Summary:
        """Screens ask at every paint, so the file is read again only once it has changed."""
        stamp, known = atomic.stamp(path), self._summaries.get(path)
        if known is None or known[0] != stamp:
            known = self._summaries[path] = stamp, self._summarize(path)
        return known[1]

    def _summarize(self, path: Path) -> Summary:
        try:
            saved = fights.read(path)
        except Refusal as refusal:
            return Summary(path, printable(path.stem), fault=str(refusal))
        fight, name = saved.ledger.fight, self._shown_name(path, saved.name)
        party = sum(who.side == "party" for who in fight.combatants)
        return Summary(path, name, fight.system.key, fight.round, len(fight.combatants), party, bool(saved.pending))

    def recent(self) -> list[Summary]:
        """The sound ones among the last few played."""
        return [each for each in map(self.summary, self.files()[:_RECENT]) if not each.fault]

    def _shown_name(self, path: Path, name: str) -> str:
        """A file that was copied in by hand goes by its file name."""
        return name if path.suffix != ".json" or file_stem(name) == path.stem else printable(path.stem)

    def _path_for(self, name: str) -> Path:
        return self.path / f"{file_stem(clean_name(name))}.json"

    def find(self, name: str) -> Path:
        if (path := self._path_for(name)).exists():
            return path
        files = self.files()
        for path in files:
            if fold(name) in (fold(path.stem), fold(path.name)):
                return path
        known = listed(f'"{self.summary(each).name}"' for each in files[:5])
        advice = f"the latest are {known}" if files else "make one with: turnkeeper new NAME --system trinity"
        raise Refusal(f"There is no fight called {quoted(name)}; {advice}.")

    def read(self, path: Path) -> Saved:
        try:
            return fights.read(path)
        except Damaged as fault:
            raise DamagedFight(path, fault) from None

    def open(self, path: Path) -> tuple[FightFile, Saved]:
        """Locks first, so that what is read is the latest."""
        file = FightFile(path, printable(path.stem))
        try:
            return file, self.read(path)
        except Refusal:
            file.close()
            raise

    def free_name(self, name: str) -> str:
        numbered = (f"{name[:54]} {number}" if number > 1 else name for number in range(1, 10**5))
        return next(each for each in numbered if not self._path_for(each).exists())

    def new(self, name: str, system: System) -> Saved:
        """An empty fight with the settings' defaults, not yet saved."""
        settings = load_settings(self.path)
        return blank(clean_name(name), system, FightState(dice=settings.dice, house_rules=settings.house_rules(system)))

    def create(self, saved: Saved) -> Path:
        path = self._path_for(saved.name)
        taken = Refusal(f'There is a fight called "{saved.name}" already; choose another name.')
        if path.exists():
            raise taken
        with self._changing(path) as file:
            if path.exists():
                raise taken
            file.write(saved)
        return path

    def copy(self, path: Path, name: str) -> Path:
        saved = self.read(path)
        saved.name = clean_name(name)
        return self.create(saved)

    def rename(self, path: Path, name: str) -> Path:
        with self._changing(path) as file:
            if self._path_for(name) == path:
                saved = self.read(path)
                saved.name = clean_name(name)
                file.write(saved)
                return path
            renamed = self.copy(path, name)
            path.unlink()
            fights.backup_path(path).unlink(missing_ok=True)
            return renamed

    def delete(self, path: Path) -> None:
        with self._changing(path):
            atomic.keep_copy(path, "trash")
            path.unlink()

    def recover(self, deleted: Path) -> Path:
        """A damaged one goes back under its old file name, where its backup can be offered."""
        try:
            saved = fights.read(deleted)
        except Refusal:
            path = self.path / f"{deleted.name.rsplit('.', 2)[0]}.json"
            with self._changing(path):
                if path.exists():
                    raise Refusal(f"{printable(path.name)} is in use again; rename that fight first.") from None
                return deleted.rename(path)
        saved.name = self.free_name(saved.name)
        path = self.create(saved)
        deleted.unlink()
        return path

    def restore(self, name: str) -> str:
        """A damaged fight's backup, else the last one deleted of that name, else the backup of a lost file."""
        path = self._path_for(name)
        with suppress(Refusal):
            path = self.find(name)
        if not path.exists() or not self.summary(path).fault:
            stems = (path.stem, fold(name))
            deleted = next((each for each in self.deleted() if fold(each.name.rsplit(".", 2)[0]) in stems), None)
            if deleted:
                path = self.recover(deleted)
            elif not path.exists() and fights.backup_path(path).exists():
                path = self.create(self.read(fights.backup_path(path)))
            else:
                raise Refusal(f"No fight called {quoted(name)} is damaged or deleted; to go back a step, undo in it.")
        if not (found := self.summary(path)).fault:
            return f'Recovered "{found.name}"'
        return f"Restored the last good backup; the damaged file is kept as {self.restore_backup(path)}"

    def restore_backup(self, path: Path) -> Path:
        """Returns where the damaged file is kept."""
        with self._changing(path):
            try:
                self.read(path)
            except DamagedFight as damage:
                if not damage.has_backup:
                    raise
            else:
                raise Refusal(f"{printable(path.name)} is not damaged; to go back a step, open it and undo.")
            good = fights.backup_path(path).read_bytes()
            kept = atomic.keep_copy(path, "damaged")
            atomic.replace_file(path, good)
            return kept

    @contextmanager
    def _changing(self, path: Path) -> Iterator[FightFile]:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with closing(FightFile(path, printable(path.stem))) as file:
                yield file
        except OSError as error:
            raise Refusal(f"Cannot write to {self.path}: {reason(error)}.") from None


def _newest_first(folder: Path, pattern: str) -> list[Path]:
    stamps = {path: atomic.stamp(path) for path in folder.glob(pattern) if not path.name.startswith(".")}
    times = {path: found[1] for path, found in stamps.items() if found}
    return sorted(times, key=lambda path: (-times[path], path))
