"""The initiative order, with the cursor and the marked rows."""

from typing import NamedTuple

from rich.cells import cell_len

from rules.errors import listed
from rules.model import figures, levels
from rules.model.encounter import Combatant, Fight
from rules.model.fields import Kind
from rules.model.profile import profile
from rules.model.tracks import Track
from tracker.ui.lines import Line, bar, health_style, on, pad, plain, spread
from tracker.views import describing

_MOST_DOTS = 4


class _Columns(NamedTuple):
    width: int
    name: int
    bar: int
    hp: int
    figures: tuple[int, ...]


class Roster:
    def __init__(self) -> None:
        self.cursor: int | None = None
        self.marked: list[int] = []
        self.folds = True
        self.drawn: list[int] = []  # the ids of the rows on screen
        self.usual_room = 12  # folding goes by this, not by what is open now, so keys mean the same when typed ahead
        self._top = 0
        self._rows: dict[int, tuple[object, Line]] = {}

    def selection(self) -> list[int]:
        return self.marked or ([] if self.cursor is None else [self.cursor])

    def follow(self, before: Fight | None, fight: Fight) -> None:
        """After a change: to the turn if it has moved, else to a newcomer during set-up, else nowhere."""
        ids = [who.id for who in fight.combatants]
        self.marked = [each for each in self.marked if each in ids]
        if fight.active and (before is None or (before.active, before.round) != (fight.active, fight.round)):
            self.cursor = fight.active
        elif before and not fight.round and (new := [each for each in ids if each > before.serial]):
            self.cursor = min(new)
        elif self.cursor not in ids:
            old = [who.id for who in before.combatants] if before else []
            place = old.index(self.cursor) if self.cursor in old else 0
            self.cursor = ids[min(place, len(ids) - 1)] if ids else None

    def listed(self, fight: Fight) -> list[Combatant]:
        """The bench comes last. In a crowd, fallen foes give their rows to the living."""
        rows = sorted(fight.combatants, key=lambda who: who.benched)
        if self.folds and len(rows) > self.usual_room:
            kept = (self.cursor, fight.active, *self.marked)
            return [who for who in rows if who.side == "party" or not who.down or who.id in kept]
        return rows

    def move(self, fight: Fight, step: int) -> None:
        if ids := [who.id for who in self.listed(fight)]:
            self.cursor = ids[(ids.index(self.cursor) + step) % len(ids)] if self.cursor in ids else ids[0]

    def toggle_mark(self) -> None:
        if self.cursor in self.marked:
            self.marked.remove(self.cursor)
        elif self.cursor is not None:
            self.marked.append(self.cursor)

    def draw(self, fight: Fight, width: int, room: int) -> list[Line]:
        """The heading, and at most `room` rows more."""
        rows = self.listed(fight)
        has_foot = len(fight.combatants) > room and room > 2
        shown = self._window(fight, rows, room - has_foot)
        self.drawn = [who.id for who in shown]
        columns = _columns(fight, shown, width)
        lines = [_heading(fight, columns), *(self._row(fight, who, columns) for who in shown)]
        if len(shown) < len(fight.combatants) and has_foot:
            lines.append(self._foot(fight, rows, shown, width))
        return lines

    def _window(self, fight: Fight, rows: list[Combatant], height: int) -> list[Combatant]:
        """It turns a page at a time. An active row that the cursor has left behind is pinned to the edge."""
        index = next((i for i, who in enumerate(rows) if who.id == self.cursor), 0)
        margin = 1 if height > 3 else 0
        if index < self._top + margin:
            self._top = index - margin
        elif index >= self._top + height - margin:
            self._top = index - margin if self.cursor == fight.active else index - height + margin + 1
        self._top = max(0, min(self._top, len(rows) - height))
        shown = rows[self._top : self._top + height]
        turn = next((i for i, who in enumerate(rows) if who.id == fight.active), None)
        if turn is not None and shown and not self._top <= turn < self._top + height:
            shown[0 if turn < self._top else -1] = rows[turn]
        return shown

    def _foot(self, fight: Fight, rows: list[Combatant], shown: list[Combatant], width: int) -> Line:
        below = len(rows) - self._top - len(shown)
        more = [f"{arrow} {count} more" for arrow, count in (("↑", self._top), ("↓", below)) if count]
        if len(rows) < len(fight.combatants):
            kept = {who.id for who in rows}
            fallen = [who.name for who in fight.combatants if who.id not in kept]
            more.append(f"{len(fallen)} down: {listed(fallen, 'and', 4)}")
        foes = sum(who.side == "foe" and who.standing for who in rows)
        return spread(plain(f"         {' · '.join(more)}", "dim"), plain(f" foes standing: {foes} ", "dim"), width)

    def _row(self, fight: Fight, who: Combatant, columns: _Columns) -> Line:
        active, at_cursor, marked = who.id == fight.active, who.id == self.cursor, who.id in self.marked
        key = (who, active, at_cursor, marked, columns, fight.game, who.conditions and describing.status(fight, who))
        known = self._rows.get(who.id)
        if known and known[0] == key:
            return known[1]
        tone = "dim" if who.down or who.benched else "party" if who.side == "party" else ""
        line: Line = (
            (">" if at_cursor else " ", "dim"),
            ("▶" if active else " ", "key"),
            ("✓" if marked else " ", "key"),
            (f"{'' if who.initiative is None else who.initiative:>4} ", "dim"),
            ("♦" if who.side == "party" else " ", "party"),
            (pad(who.name, columns.name), f"{tone} bold" if active else tone),
            *_figures(fight, who, columns),
            ("  " + ", ".join(describing.status(fight, who)), "dim" if who.down or who.benched else "warn"),
        )
        self._rows[who.id] = key, on(line, "cursor", columns.width) if at_cursor else line
        return self._rows[who.id][1]


def _columns(fight: Fight, shown: list[Combatant], width: int) -> _Columns:
    heads = tuple(max(4, len(head) + 1) for head in fight.game.column_heads)
    if any(each.kind is Kind.DECIMAL for each in fight.game.defenses):
        heads = tuple(max(6, each) for each in heads)
    most = max((who.base_hp or 0 for who in shown), default=0)
    hp = max(7, 2 * len(str(most)) + 2) + (4 if any(who.temp_hp for who in shown) else 0)
    spare = width - 9 - hp - sum(heads) - 14
    name = max(6, min(max((cell_len(who.name) for who in shown), default=0) + 1, 40, spare - 5), min(12, spare - 5))
    return _Columns(width, name, max(0, min(20 if width >= 110 else 8, spare - name)), hp, heads)


def _heading(fight: Fight, columns: _Columns) -> Line:
    heads = "".join(head.rjust(size) for head, size in zip(fight.game.column_heads, columns.figures, strict=True))
    return plain(f"   Init  {'Name':{columns.name}} {'HP':{columns.bar + columns.hp}}{heads}  Status", "dim")


def _figures(fight: Fight, who: Combatant, columns: _Columns) -> Line:
    if who.marker:
        return plain(" " * (1 + columns.bar + columns.hp + sum(columns.figures)))
    most, game = figures.max_hp(fight, who), fight.game
    share = (who.hp or 0) / (most or 1)
    gauge = plain(" " * columns.bar) if most is None else bar(share, columns.bar, health_style(share))
    cells = [figures.defense_text(fight, who, each.name) for each in game.defenses]
    tracks = profile(game, who.sheet).track_by_name
    cells += [_gauge(who, tracks[pool.name]) if pool.name in tracks else "" for pool in game.shown_pools]
    hp = figures.hp_text(fight, who)
    numbers = "".join(f" {cell}".rjust(size) for cell, size in zip(cells, columns.figures, strict=True))
    return ((" ", ""), *gauge, (hp.rjust(columns.hp) + numbers, "dim" if who.down or who.benched else ""))


def _gauge(who: Combatant, track: Track) -> str:
    if track.rises:
        return str(levels.level(who, track) or "")
    ready, size = levels.ready(who, track), track.size
    if isinstance(ready, int) and isinstance(size, int) and size < _MOST_DOTS:
        return "●" * ready + "○" * (size - ready)
    return f"{ready}/{size}"
