"""Fitting a file's rows to a game. Each becomes the arguments of an `add`, with what else the row says."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

import orjson

from rules.combat import roster
from rules.combat.sheets import check_attack
from rules.engine.answers import rehearsal_table
from rules.engine.play import Play
from rules.errors import Refusal, listed, quoted
from rules.model.encounter import Attack, Fight, FightState
from rules.model.fields import Field, Kind, by_name, whole
from rules.text import LONGEST_NAME, LONGEST_NOTE, clean_name, fold, printable
from tracker.commands.actions import ADD_FLAGS, ATTACK_NAME, SIDE, recruit
from tracker.exchange.headers import Columns
from tracker.exchange.rows import Cell, Row
from tracker.exchange.set_aside import FIGURE_KINDS, Placed, sort_out
from tracker.exchange.stat_block import unpacked
from tracker.language.lookup import Scope
from tracker.language.slots import Args
from tracker.record import documents
from tracker.record.documents import COMBATANT

_MOST_FAULTS = 20
_SCIENTIFIC = re.compile(r"-?[0-9](\.[0-9]+)?[eE][+-][0-9]{1,2}")  # a spreadsheet's number format
_EXTRAS = by_name(
    Field("name", Kind.TEXT, ""),
    Field("count", Kind.DICE, ""),
    Field("hp_dice", Kind.DICE, ""),
    Field("own_gear", Kind.TEXT, ""),
    whole("temp_hp", "", least=0),
    whole("damage_taken", "", least=0),
    Field("init_group", Kind.WORD, ""),
)
_NOT_FIGURES = {"note", "init", "side", *ADD_FLAGS}
_BLANKS = ("-", "–", "—", "?", "n/a")


@dataclass
class Fitter:
    scope: Scope
    force: bool = False
    faults: list[str] = field(default_factory=list)
    unplaced: dict[str, None] = field(default_factory=dict)  # headers, in order
    set_aside: dict[str, list[str]] = field(default_factory=dict)  # names, by the reason
    bare: list[str] = field(default_factory=list)  # names for which no figures were found
    remarks: list[str] = field(default_factory=list)

    def fit(self, rows: Sequence[Row]) -> list[Args]:
        """Refuses them all if any has a fault."""
        entries = [self._entry(row) for row in rows if len(self.faults) <= _MOST_FAULTS]
        if self.faults:
            more = ["…and perhaps more."] if len(self.faults) > _MOST_FAULTS else []
            lines = ["Nothing was imported; mend these and import it again.", *self.faults[:_MOST_FAULTS], *more]
            raise Refusal("\n".join(map(printable, lines)))
        if not entries:
            raise Refusal("That file has a header but no rows below it; nothing was imported.")
        return entries

    def report(self) -> list[str]:
        lines = list(dict.fromkeys(self.remarks))
        if self.unplaced:
            title = self.scope.fight.game.title
            lines.append(f"{title} has no place for {listed(self.unplaced, 'or', 30)}: kept in the notes.")
        for reason, names in self.set_aside.items():
            lines.append(
                f"Left off the sheet and kept in the note of {listed(dict.fromkeys(names), 'and', 30)}: {reason}."
            )
        if self.bare:
            lines.append(f"No hit points in the file or the library for {listed(dict.fromkeys(self.bare), 'and', 30)}.")
        return list(map(printable, lines))

    @contextmanager
    def _at(self, row: Row, header: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.faults.append(f"{row.place}, column {header}: {refusal}")

    @cached_property
    def columns(self) -> Columns:
        game = self.scope.fight.game
        return Columns(game.stats | ADD_FLAGS | by_name(SIDE) | _EXTRAS, game.attack_fields | by_name(ATTACK_NAME))

    def _cells(self, row: Row) -> Iterator[tuple[Cell, Field | None, int]]:
        columns = [self.columns.find(cell.key)[0] for cell in row.cells]
        names = [each.name if each else "" for each in columns]
        for index, (cell, declared) in enumerate(zip(row.cells, columns, strict=True)):
            if cell.key == "type" and not {"attack", "damage"}.intersection(names[:index]):
                yield cell, None, 0  # ahead of the attack, it is the creature's type
            else:
                is_figure = declared is not None and declared.kind in FIGURE_KINDS
                for each in unpacked(cell, names[index], is_figure, names):
                    yield each, *self.columns.find(each.key)

    def _place(self, row: Row) -> tuple[list[Placed], list[str]]:
        """The cells for the sheet, and the rest as pieces of the note."""
        placed, unplaced = [], []
        for cell, declared, attack in self._cells(row):
            if declared is None:
                self.unplaced[cell.header[:40]] = None
                unplaced.append(cell)
            elif declared.kind is Kind.TEXT or cell.text.lower() not in _BLANKS:
                placed.append(Placed(cell, declared, attack))
        held, aside = sort_out(placed)
        name = next((cell.text for cell in row.cells if cell.key == "name"), row.place)
        for each in aside:
            self.set_aside.setdefault(each.reason, []).append(name)
        held.sort(key=lambda each: each.field.name != "own_gear")  # defined before it is worn
        # What the GM must apply by hand comes first, where a long note is not cut.
        for_note = [each.cell for each in aside] + unplaced
        return held, [f"{cell.header}: {cell.text}" for cell in for_note]

    def _entry(self, row: Row) -> Args:
        known_faults = len(self.faults)
        held, leftovers = self._place(row)
        sheets: dict[int, Args] = {0: {}}  # the stats, then each attack
        headers = {"name": "name", "gear": "gear", "hp": "hp"}
        for cell, declared, number in held:
            headers.setdefault(f"attack {number}", cell.header)
            headers[declared.name] = cell.header
            with self._at(row, cell.header):
                if declared.name in sheets.setdefault(number, {}) and declared.kind is not Kind.FLAG:
                    raise Refusal(f"another column gives {declared.name} too; keep one.")
                sheets[number][declared.name] = self._value(declared, cell)
        values = sheets.pop(0)
        entry: Args = {name: values.pop(name) for name in _EXTRAS if name in values}
        entry |= {"fields": values, "attacks": [], "initiative": row.initiative, "tags": self._tags(row, leftovers)}
        with self._at(row, headers["name"]):
            if "name" not in entry and any(cell.key == "name" for cell in row.cells):
                return entry  # its fault is reported already
            entry["name"] = clean_name(entry.get("name", ""))
            has_figures = bool(values.keys() - _NOT_FIGURES or sheets)
            kept = self.scope.library.creature(row.like or entry["name"]) if row.like or not has_figures else None
            if kept:
                entry["kept"] = COMBATANT.dump(kept)
            elif not values.keys() & {"hp", "max_hp", "marker"}:
                self.bare.append(entry["name"])
            self._write_note(entry, [kept.sheet.stats.get("note") if kept else None, values.get("note"), *leftovers])
        if len(self.faults) == known_faults:
            self._check(row, entry, sheets, headers)
        return entry

    def _value(self, declared: Field, cell: Cell) -> object:
        if declared.name == "note":
            return printable(cell.text)
        if declared.name == "own_gear":
            self._define_gear(cell.text)
            return None
        if declared.name in ("init", "attack") and re.fullmatch(r"\+[0-9]+", cell.text):
            column = "init_bonus" if declared.name == "init" else "bonus"
            raise Refusal(f"{cell.text} looks like a bonus; if it is one, call the column {column}.")
        if declared.kind is Kind.FLAG and cell.text.lower() == "x":
            return True
        if declared.kind in (Kind.TEXT, Kind.ITEMS):
            return self.scope.value(declared, cell.text)
        text = unicodedata.normalize("NFKC", cell.text)  # full-width digits and letters
        return self.scope.value(declared, f"{Decimal(text):f}" if _SCIENTIFIC.fullmatch(text) else text)

    def _define_gear(self, text: str) -> None:
        try:
            definitions = [{"name": name, "fields": fields} for name, fields in orjson.loads(text).items()]
        except (orjson.JSONDecodeError, AttributeError):
            raise Refusal(f"{quoted(text)} is not as export writes it; empty the cell.") from None
        for each in definitions:
            self.scope.items[fold(each["name"])] = documents.load_item(self.scope.fight.game, each)

    def _tags(self, row: Row, leftovers: list[str]) -> list[list[object]]:
        tags: list[list[object]] = []
        for tag in row.tags:
            name = " ".join(printable(tag.name).lower().split())
            if len(name) > LONGEST_NAME:
                self.unplaced["long tags"] = None
                leftovers.append(f"tag: {tag.name}")
            elif name:
                tags.append([name, *tag[1:]])
        return tags

    def _write_note(self, entry: Args, parts: list[str | None]) -> None:
        note = " ".join(printable("; ".join(filter(None, parts))).split())
        if len(note) > LONGEST_NOTE:
            self.remarks.append(f"{entry['name']}'s note is cut at {LONGEST_NOTE:,} characters.")
        if note:
            entry["fields"]["note"] = note[:LONGEST_NOTE].strip()

    def _check(self, row: Row, entry: Args, attacks: dict[int, Args], headers: dict[str, str]) -> None:
        """Tries each part against the game's rules, so that a fault can be pinned to its column."""
        play = self.empty_play()
        for number, fields in sorted(attacks.items()):
            with self._at(row, headers[f"attack {number}"]):
                name = clean_name(fields.pop("attack", None) or ("Strike" if number == 1 else f"Attack {number}"))
                fields = {key: fields[key] for key in play.fight.game.attack_fields if key in fields}
                check_attack(play, Attack(name, fields))
                entry["attacks"].append({"name": name, "fields": fields})
        with self._at(row, headers.get("count", "count")):
            count = entry.get("count", "1")
            if count.lstrip("-").isdigit() and not 0 <= int(count) <= roster.MOST_COMBATANTS:
                raise Refusal(f"the count cannot be {count}; type 0 to {roster.MOST_COMBATANTS:,}.")
        without_hp = {name: value for name, value in entry["fields"].items() if name not in ("hp", "max_hp")}
        for column, fields in (("gear", without_hp), ("hp", entry["fields"])):
            known_faults = len(self.faults)
            if column == "hp" or "gear" in fields:
                with self._at(row, headers[column]):
                    roster.enlist(self.empty_play(), recruit(play.fight, {**entry, "fields": fields, "count": 1}))
            if len(self.faults) > known_faults:
                return

    def empty_play(self) -> Play:
        """A fight of nobody, to try a row in."""
        fight = Fight.of(FightState(), self.scope.fight.game, [])
        return Play(fight, rehearsal_table(), force=self.force)
