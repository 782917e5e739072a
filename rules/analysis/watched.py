"""Stand-ins for a fight and its combatants, which note what a rule reads and keep what it writes.

Odds are worked out on these alone. So asking for odds cannot change a fight, and remembered odds are filed under
exactly what the rule looked at.
"""

from collections.abc import Hashable
from dataclasses import fields
from typing import Any

from rules.model.encounter import Combatant, Fight

# Who is meant: one of these three, or else a combatant's id.
Role = int
SOURCE, TARGET, FIGHT = -1, -2, -3
Reading = tuple[Role, str, Hashable]  # whose, which field, and what it held
Writes = tuple[tuple[Role, str, Any], ...]
_FIELDS = {each.name for model in (Combatant, Fight) for each in fields(model)}
# Those that hold a dict or a list, which `as_key` must turn into something hashable.
COLLECTIONS = {each.name for model in (Combatant, Fight) for each in fields(model) if callable(each.default_factory)}
_UNREAD = object()


def as_key(value: Any) -> Hashable:
    if type(value) is dict:
        return tuple(value.items())
    if type(value) is list:  # the fight's combatants
        return tuple(who.id for who in value)
    return value  # type: ignore[no-any-return]


class Originals:
    """The real fight and combatants behind one exploration, and all that it has read of them."""

    def __init__(self, fight: Fight, source: Combatant, target: Combatant) -> None:
        self.fight, self.are_one = fight, source is target
        self.holders: dict[Role, Any] = {SOURCE: source, TARGET: target, FIGHT: fight}
        self.seen: dict[Role, dict[str, Any]] = {SOURCE: {}, TARGET: {}, FIGHT: {"game": fight.game}}
        self.readings: list[Reading] = []  # in the order first made

    def read(self, role: Role, name: str) -> Any:
        if role not in self.holders:
            self.holders[role], self.seen[role] = self.fight.find(role), {}
        seen = self.seen[role]
        if name not in seen:
            seen[name] = getattr(self.holders[role], name, None)
            self.readings.append((role, name, as_key(seen[name])))
        return seen[name]


class _StandIn:
    """Its `__dict__` has the fields read or written so far, so only the first reading of each costs anything."""

    __slots__ = ("__dict__", "_originals", "role")
    _model: type = Combatant

    def __init__(self, originals: Originals, role: Role) -> None:
        self._originals, self.role = originals, role
        self.__dict__ = originals.seen[role].copy()

    def __getattr__(self, name: str) -> Any:
        if name not in _FIELDS:  # one of the model's properties or methods
            return getattr(self._model, name).__get__(self)
        value = self.__dict__[name] = self._originals.read(self.role, name)
        return value


class StandInFight(_StandIn):
    """With the stand-ins of its combatants, for one run of a rule."""

    __slots__ = ("_others", "source", "target")
    _model = Fight

    def __init__(self, originals: Originals) -> None:
        super().__init__(originals, FIGHT)
        self.source: Any = _StandIn(originals, SOURCE)
        self.target: Any = self.source if originals.are_one else _StandIn(originals, TARGET)
        self._others: dict[int, _StandIn] = {}

    def find(self, wanted: int | None) -> Any:
        if not wanted:
            return None
        for who in self.source, self.target:
            if who.id == wanted:
                return who
        if wanted not in self._others and self._originals.read(wanted, "id"):
            self._others[wanted] = _StandIn(self._originals, wanted)
        return self._others.get(wanted)

    @property
    def combatants(self) -> list[Any]:
        return [self.find(who.id) for who in self._originals.read(FIGHT, "combatants")]

    def all_writes(self) -> Writes:
        found = []
        for holder in {self, self.source, self.target, *self._others.values()}:
            seen = self._originals.seen[holder.role]
            for name, new in holder.__dict__.items():
                if new is not seen.get(name, _UNREAD):
                    found.append((holder.role, name, new))
        return tuple(sorted(found))  # no two share a role and a name, so values are never compared
