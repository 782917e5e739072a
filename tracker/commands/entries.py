"""Fitting a file's rows to a game. Each becomes the arguments of an `add`, with what else the row says."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

import orjson

from rules.combat import roster, sheets
from rules.engine.answers import rehearsal_table
from rules.engine.play import Play
from rules.errors import Refusal, listed, quoted
from rules.model.declared import COUNTER_FIELDS, RARER_ABILITY_FIELDS
from rules.model.encounter import Combatant, Fight, FightState
from rules.model.entries import Entry
from rules.model.fields import FIGURE_KINDS, Field, Kind, Values, by_name, check_values, whole
from rules.model.profile import profile
from rules.text import LONGEST_NAME, LONGEST_NOTE, clean_name, fold, printable
from tracker.commands import outside
from tracker.commands.imported import Arrival, Tag
from tracker.commands.roster import ADD_FLAGS, ATTACK_NAME, SIDE, Add, recruit
from tracker.exchange.headers import Columns
from tracker.exchange.rows import FIFTH, Cell, Row
from tracker.exchange.set_aside import Placed, sort_out
from tracker.exchange.stat_block import unpacked
from tracker.language.lookup import Scope
from tracker.record import documents

if TYPE_CHECKING:
    from tracker.exchange.block_fitting import Fitted

_MOST_FAULTS = 20
_SCIENTIFIC = re.compile(r"-?[0-9](\.[0-9]+)?[eE][+-][0-9]{1,2}")  # a spreadsheet's number format
_OF_AN_ARRIVAL = by_name(
    Field("count", Kind.DICE, ""),
    Field("hp_dice", Kind.DICE, ""),
    whole("temp_hp", "", least=0),
    whole("damage_taken", "", least=0),
    Field("init_group", Kind.WORD, ""),
)
_DEFINITIONS = ("own_gear", "own_effects", "own_reactions", "own_counters")  # in JSON, as `export` writes them
_EXTRAS = _OF_AN_ARRIVAL | by_name(*(Field(name, Kind.TEXT, "") for name in ("name", "own_stowed", *_DEFINITIONS)))
# Ahead of the attack, such a header is about the creature: its type, its tags, its cost.
_ONLY_AFTER_AN_ATTACK = {each.name for each in RARER_ABILITY_FIELDS} - {"miss", "once"}
# These are everyday words, so a cell that does not fit is taken to mean something else.
_OFTEN_SOMETHING_ELSE = ("saves", "cost", "tags", "targets", "uses")
_BLANKS = ("-", "–", "—", "?", "n/a")


def _with_both_hp(names: set[str]) -> set[str]:
    """A maximum that is given replaces a stat block's hit points."""
    return names | {"hp"} if "max_hp" in names else names


@dataclass
class Fitter:
    scope: Scope
    force: bool = False
    faults: list[str] = field(default_factory=list)
    unplaced: dict[str, None] = field(default_factory=dict)  # headers, in order
    set_aside: dict[str, list[str]] = field(default_factory=dict)  # names, by the reason
    bare: list[str] = field(default_factory=list)  # names for which no figures were found
    remarks: list[str] = field(default_factory=list)
    effects: dict[str, Entry] = field(default_factory=dict)  # that the file defines
    blocks: dict[str, "Fitted"] = field(default_factory=dict)  # what was made of each stat block, by its name

    def fit(self, rows: Sequence[Row]) -> list[Arrival]:
        """Refuses them all if any has a fault."""
        arrivals = [self._arrival(row) for row in rows if len(self.faults) <= _MOST_FAULTS]
        if self.faults:
            more = ["…and perhaps more."] if len(self.faults) > _MOST_FAULTS else []
            lines = ["Nothing was imported; mend these and import it again.", *self.faults[:_MOST_FAULTS], *more]
            raise Refusal("\n".join(map(printable, lines)))
        if not arrivals:
            raise Refusal("That file has a header but no rows below it; nothing was imported.")
        return list(filter(None, arrivals))

    def fit_one(self, row: Row) -> Arrival:
        """Its faults do not count against the other rows."""
        arrival, faults = self._arrival(row), self.faults
        self.faults = []
        if arrival is None:
            raise Refusal(faults[0])
        return arrival

    def understood(self) -> list[str]:
        if not self.blocks:
            return []
        from tracker.exchange.block_report import understood_lines

        return understood_lines(self.blocks)

    def report(self) -> list[str]:
        lines = list(dict.fromkeys(self.remarks))
        if self.blocks:
            from tracker.exchange.block_report import left_lines

            lines += left_lines(self.blocks)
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
        return Columns(game.stats | ADD_FLAGS | by_name(SIDE) | _EXTRAS, game.ability_fields | by_name(ATTACK_NAME))

    def _cells(self, row: Row) -> Iterator[tuple[Cell, Field | None, int]]:
        columns = [self.columns.find(cell.key)[0] for cell in row.cells]
        names = [each.name if each else "" for each in columns]
        for index, (cell, declared) in enumerate(zip(row.cells, columns, strict=True)):
            is_shared = declared in RARER_ABILITY_FIELDS
            if is_shared and cell.key in _ONLY_AFTER_AN_ATTACK and not {"attack", "damage"}.intersection(names[:index]):
                yield cell, None, 0
            else:
                is_figure = declared is not None and declared.kind in FIGURE_KINDS
                for each in unpacked(cell, names[index], is_figure, names):
                    yield each, *self.columns.find(each.key)

    def _place(self, row: Row, passed_over: Container[str]) -> tuple[list[Placed], list[str]]:
        """The cells for the sheet, and the rest as pieces of the note."""
        placed, unplaced = [], []
        for cell, declared, attack in self._cells(row):
            if declared is None or declared.name in passed_over:
                self.unplaced[cell.header[:40]] = None
                unplaced.append(cell)
            elif declared.kind is Kind.TEXT or cell.text.lower() not in _BLANKS:
                placed.append(Placed(cell, declared, attack))
        held, aside = sort_out(placed)
        name = row.name or row.place
        for each in aside:
            self.set_aside.setdefault(each.reason, []).append(name)
        held.sort(key=lambda each: each.field.name != "own_gear")  # defined before it is worn
        # What the GM must apply by hand comes first, where a long note is not cut.
        for_note = [each.cell for each in aside] + unplaced
        return held, [f"{cell.header}: {cell.text}" for cell in for_note]

    def _arrival(self, row: Row) -> Arrival | None:
        """None if it has a fault."""
        known_faults, fitted = len(self.faults), None
        if row.block:
            from tracker.exchange.block_fitting import fit  # slow to load, and a roster has no use for it

            fitted = self.blocks[row.block.name] = fit(row.block, self.empty_play())
            given = _with_both_hp({cell.key for cell in row.cells})
            row = replace(row, cells=row.cells + [cell for cell in fitted.cells if cell.key not in given])
        arrival = self._read(row, fitted, passed_over=())
        if arrival is None and any(cell.key in _OFTEN_SOMETHING_ELSE for cell in row.cells):
            del self.faults[known_faults:]
            return self._read(row, fitted, passed_over=_OFTEN_SOMETHING_ELSE)
        return arrival

    def _read(self, row: Row, fitted: "Fitted | None", passed_over: Container[str]) -> Arrival | None:
        known_faults = len(self.faults)
        held, leftovers = self._place(row, passed_over)
        attacks: dict[int, Values] = {0: {}}  # by number; 0 has the stats
        headers = {"name": "name", "gear": "gear", "hp": "hp"}
        for cell, declared, number in held:
            headers.setdefault(f"attack {number}", cell.header)
            headers[declared.name] = cell.header
            with self._at(row, cell.header):
                if declared.name in attacks.setdefault(number, {}) and declared.kind is not Kind.FLAG:
                    raise Refusal(f"another column gives {declared.name} too; keep one.")
                attacks[number][declared.name] = self._value(declared, cell)
        stats = attacks.pop(0)
        extras = {name: stats.pop(name) for name in _EXTRAS if name in stats}
        if "name" not in extras and any(cell.key == "name" for cell in row.cells):
            return None  # its fault is reported already
        tags, add = self._tags(row, leftovers), None
        with self._at(row, headers["name"]):
            add = self._add(row, clean_name(extras.get("name", "")), stats, bool(attacks or fitted), leftovers)
            add = self._on_top(row, add, fitted)
        if add is None or len(self.faults) > known_faults:
            return None
        shelves = {"reactions": extras.get("own_reactions", ()), "counters": extras.get("own_counters", ())}
        if fitted:
            add = replace(add, entries=dict(fitted.entries))
        else:
            add = replace(add, entries={"attacks": self._attacks(row, attacks, headers), **shelves})  # type: ignore[dict-item]
        if not fitted or len(row.cells) > 1 or add.kept:  # a stat block by itself has been tried already
            self._check(row, add, extras.get("count", "1"), headers)
        more = {name: value for name, value in extras.items() if name in (*_OF_AN_ARRIVAL, "own_stowed")}
        return (
            None if len(self.faults) > known_faults else Arrival(add=add, initiative=row.initiative, tags=tags, **more)
        )

    def _add(self, row: Row, name: str, stats: Values, has_attacks: bool, leftovers: list[str]) -> Add:
        has_figures = has_attacks or outside.gives_figures(stats.keys() - {"marker"})
        library, wanted = self.scope.library, row.like or name
        takes_figures = self.scope.fight.game.stock_takes_figures
        ready_made = not has_figures or takes_figures
        kept = library.creature(wanted, ready_made=ready_made) if row.like or not has_figures else None
        if kept and not library.has("creatures", wanted):
            self.effects = {each.name: each for each in outside.ready_made_effects(self.scope, kept)} | self.effects
        pieces = [kept.sheet.stats.get("note") if kept else None, stats.get("note"), *leftovers]
        note = " ".join(printable("; ".join(filter(None, pieces))).split())
        if len(note) > LONGEST_NOTE:
            self.remarks.append(f"{name}'s note is cut at {LONGEST_NOTE:,} characters.")
        return Add(name=name, kept=kept, fields=stats | ({"note": note[:LONGEST_NOTE].strip()} if note else {}))

    def _on_top(self, row: Row, add: Add, fitted: "Fitted | None") -> Add:
        """The row's cells go on top of its stat block, and both on top of the library's sheet."""
        given = _with_both_hp(set(add.fields))
        stats = {name: value for name, value in (fitted.stats if fitted else {}).items() if name not in given}
        stats |= add.fields
        if self.scope.fight.game.key == FIFTH:
            stats |= self._as_meant(stats, add.kept, is_whole_bonus=bool(row.like or fitted) and "init_bonus" in given)
        if self.scope.fight.game.needs_hp and not add.kept and not stats.keys() & {"hp", "max_hp", "marker"}:
            self.bare.append(add.name)
        return replace(add, fields=stats)

    def _as_meant(self, stats: Values, kept: Combatant | None, is_whole_bonus: bool) -> Values:
        """Fifth edition works initiative and AC out from Dexterity, where a plugin's figure already includes it."""
        from rules.games.fifth.fields import modifier

        below, meant = kept.sheet.stats if kept else {}, {}
        if is_whole_bonus and stats["init_bonus"] is not None:
            meant["init_bonus"] = stats["init_bonus"] - modifier((below | stats).get("dex", 10))
        if kept and "dex" in stats and "ac" not in stats:
            meant["ac"] = profile(self.scope.fight.game, kept.sheet).totals["ac"]
        if stats.get("text") and below.get("text"):
            meant["text"] = f"{stats['text']} ¶ {below['text']}"[:LONGEST_NOTE].strip()
        return meant

    def _value(self, declared: Field, cell: Cell) -> object:
        if declared.name == "note":
            return printable(cell.text)
        if declared.name == "own_stowed":
            return documents.load_stowed(self.scope.fight.game, cell.text)
        if declared.name in _DEFINITIONS:
            return self._definitions(declared.name, cell.text)
        if declared.name in ("init", "attack") and re.fullmatch(r"\+[0-9]+", cell.text):
            column = "init_bonus" if declared.name == "init" else "bonus"
            raise Refusal(f"{cell.text} looks like a bonus; if it is one, call the column {column}.")
        if declared.kind is Kind.FLAG and cell.text.lower() == "x":
            return True
        if declared.kind in (Kind.TEXT, Kind.ITEMS):
            return self.scope.value(declared, cell.text)
        text = unicodedata.normalize("NFKC", cell.text)  # full-width digits and letters
        return self.scope.value(declared, f"{Decimal(text):f}" if _SCIENTIFIC.fullmatch(text) else text)

    def _definitions(self, column: str, text: str) -> list[Entry]:
        game = self.scope.fight.game
        try:
            found = [{"name": name, "fields": fields} for name, fields in orjson.loads(text).items()]
        except (orjson.JSONDecodeError, AttributeError):
            raise Refusal(f"{quoted(text)} is not as export writes it; empty the cell.") from None
        entries = [documents.ENTRY.load(each) for each in found]
        for entry, document in zip(entries, found, strict=True):
            if column == "own_gear":
                self.scope.items[fold(entry.name)] = documents.load_item(game, document)
            elif column == "own_effects":
                self.effects[entry.name] = documents.load_effect(game, document)
            else:
                fields = game.reaction_fields if column == "own_reactions" else by_name(*COUNTER_FIELDS)
                check_values(entry.fields, fields, clean_name(entry.name))
        return entries

    def _tags(self, row: Row, leftovers: list[str]) -> tuple[Tag, ...]:
        tags: list[Tag] = []
        for tag in row.tags:
            name = " ".join(printable(tag.name).lower().split())
            if len(name) > LONGEST_NAME:
                self.unplaced["long tags"] = None
                leftovers.append(f"tag: {tag.name}")
            elif name:
                tags.append((name, tag.turns, tag.edge, tag.of))
        return tuple(tags)

    def _attacks(self, row: Row, numbered: dict[int, Values], headers: dict[str, str]) -> list[Entry]:
        play, attacks = self.empty_play(), []
        for number, fields in sorted(numbered.items()):
            with self._at(row, headers[f"attack {number}"]):
                name = clean_name(fields.pop("attack", None) or ("Strike" if number == 1 else f"Attack {number}"))
                attack = Entry(name, {key: fields[key] for key in play.fight.game.ability_fields if key in fields})
                sheets.check_attack(play, attack)
                attacks.append(attack)
        return attacks

    def _check(self, row: Row, add: Add, count: str, headers: dict[str, str]) -> None:
        """Tries more and more of the row against the game's rules, so that a fault can be pinned to its column."""
        with self._at(row, headers.get("count", "count")):
            if count.lstrip("-").isdigit() and not 0 <= int(count) <= roster.MOST_COMBATANTS:
                raise Refusal(f"the count cannot be {count}; type 0 to {roster.MOST_COMBATANTS:,}.")
        without_hp = {name: value for name, value in add.fields.items() if name not in ("hp", "max_hp")}
        trials = [("gear", replace(add, fields=without_hp, entries={}))] if "gear" in without_hp else []
        if any(add.entries.values()):
            trials.append(("attack 1" if "attack 1" in headers else "name", replace(add, fields=without_hp)))
        for column, trial in [*trials, ("hp", add)]:
            known_faults, play = len(self.faults), self.empty_play()
            with self._at(row, headers[column]):
                roster.enlist(play, recruit(play, trial))
            if len(self.faults) > known_faults:
                return

    def empty_play(self) -> Play:
        """A fight of nobody, to try a row in."""
        fight = Fight.of(FightState(), self.scope.fight.game, [])
        return Play(fight, rehearsal_table(), force=self.force)
