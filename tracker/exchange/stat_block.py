"""Cells as people copy them from a stat block: `7 (2d6)`, `14/22`, `1d8+3 slashing`."""

import re
from collections.abc import Iterator, Sequence

from tracker.exchange.rows import Cell

# Tried only for a header that the game has no field for.
SYNONYMS = {
    **dict.fromkeys(("hitpoints", "currenthp"), "hp"),
    **dict.fromkeys(("qty", "quantity"), "count"),
    **dict.fromkeys(("tohit", "attackbonus"), "bonus"),
    **dict.fromkeys(("armorclass", "armourclass"), "ac"),
    **{"initiative": "init", "initiativebonus": "initbonus", "notes": "note", "weapon": "attack", "dmg": "damage"},
    **{"damagetype": "type", "benched": "bench"},
}
_REMARK = re.compile(r"([0-9][^()]{0,30}?)\s*\((.+)\)")
_OUT_OF = re.compile(r"(-?[0-9]+)\s*/\s*([0-9]+)")
_TYPED_DAMAGE = re.compile(r"([0-9dD +\-]{0,40}[0-9]) +([^\W\d]{3,20})")
_TIMES = re.compile(r"[x×]\s*([0-9]+)|([0-9]+)\s*[x×]", re.IGNORECASE)


def unpacked(cell: Cell, field: str, is_figure: bool, others: Sequence[str]) -> Iterator[Cell]:
    """One value to a cell. `field` is what its column stands for, and `others` what the rest of the row has."""
    if is_figure and (remark := _REMARK.fullmatch(cell.text)):
        cell = cell._replace(text=remark[1])
        yield Cell("remark in brackets", remark[2], f"{cell.header} in brackets")
    if field == "hp" and "max_hp" not in others and (both := _OUT_OF.fullmatch(cell.text)):
        cell = cell._replace(text=both[1])
        yield Cell("max_hp", both[2], cell.header)
    elif field == "damage" and (typed := _TYPED_DAMAGE.fullmatch(cell.text)):
        cell = cell._replace(text=typed[1])
        yield Cell("damage_type" + re.sub(r"\D", "", cell.key), typed[2], cell.header)
    elif field == "count" and (times := _TIMES.fullmatch(cell.text)):
        cell = cell._replace(text=times[1] or times[2])
    yield cell
