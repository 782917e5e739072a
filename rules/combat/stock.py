"""A game's ready-made creatures, with the gear and effects that they need.

They are a TOML file with the tables `gear`, `effects` and `creatures`. Each value is written as it would be typed.
"""

import tomllib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from rules.combat import roster
from rules.combat.sheets import Shelf
from rules.engine.answers import rehearsal_table
from rules.engine.play import Play
from rules.model.declared import COUNTER_FIELDS
from rules.model.encounter import Combatant, Fight, FightState
from rules.model.entries import Entry, Item
from rules.model.fields import Fields, Values, by_name, written
from rules.model.game import Game
from rules.text import fold

_Table = Mapping[str, Any]


class Stock:
    def __init__(self, game: Game) -> None:
        tables = tomllib.loads(game.stock_file.read_text(encoding="utf-8")) if game.stock_file else {}
        self._game = game
        self._creatures: _Table = tables.get("creatures", {})
        self.names = {fold(name): name for name in self._creatures}
        self.effects = _entries(tables.get("effects", {}), game.effect_fields)
        own_gear = (Item(each.name, each.fields) for each in _entries(tables.get("gear", {}), game.gear_fields))
        self._items = {item.name: (item,) for item in (*game.catalogue, *own_gear)} | dict(game.sets)

    def creature(self, name: str) -> Combatant | None:
        """As the library would keep it."""
        if fold(name) not in self.names:
            return None
        game, name = self._game, self.names[fold(name)]
        stats = dict(self._creatures[name])
        entries: dict[Shelf, Any] = {
            "attacks": _entries(stats.pop("abilities", {}), game.ability_fields),
            "reactions": _entries(stats.pop("reaction", {}), game.reaction_fields),
            "counters": _entries(stats.pop("counters", {}), by_name(*COUNTER_FIELDS)),
        }
        side, gear = stats.pop("side", "foe"), [item for each in stats.pop("gear", ()) for item in self._worn(each)]
        play = Play(Fight.of(FightState(), game, []), rehearsal_table())
        (who,) = roster.enlist(play, roster.Recruit(name, 1, _values(stats, game.stats), gear, entries, side=side))
        return roster.rested(play.fight, who)

    def _worn(self, text: str) -> list[Item]:
        """`Fullplate`, `Thick Set` or `Sunplate attuned`."""
        flags = {each.name: True for each in self._game.wear_flags if text.endswith(f" {each.name}")}
        name = text.rpartition(" ")[0] if flags else text
        return [Item(item.name, item.fields | flags) for item in self._items[name]]


def _values(table: _Table, fields: Fields) -> Values:
    return {name: fields[name].parse(written(value)) for name, value in table.items()}


def _entries(tables: _Table, fields: Fields) -> list[Entry]:
    return [Entry(name, _values(table, fields)) for name, table in tables.items()]


stock_of = lru_cache(maxsize=16)(Stock)
