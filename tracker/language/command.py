"""What a command is, and what a line becomes once it is understood."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from rules.engine.play import Play
from rules.model.fields import Fields, Kind
from tracker.language.lookup import Scope
from tracker.language.slots import Args, Slot


@dataclass(frozen=True)
class Order:
    line: str
    verb: str
    args: Args = field(default_factory=dict)


@dataclass(frozen=True)
class Command:
    """`run` changes the fight as one undo step. `tell` answers instead, if it returns text."""

    usage: str
    about: str
    run: Callable[[Play, Args], None] | None = None
    slots: tuple[Slot, ...] = ()
    fields: Fields = field(default_factory=dict)
    clauses: Mapping[str, Slot] = field(default_factory=dict)  # by the keyword that leads each in; read in order
    patterns: Mapping[str, re.Pattern[str]] = field(default_factory=dict)  # words such as x3, with one group
    prepare: Callable[[Scope, Args], None] | None = None  # copies what lies outside the fight into the args
    tell: Callable[[Scope, Args], str | None] | None = None
    late_flags: tuple[str, ...] = ()  # flags only after a field, so that `add Living Spell` is a name
    uses_files: bool = False  # such a command is not previewed, and a sample may not hold it

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    @property
    def flags(self) -> list[str]:
        return [*(name for name, each in self.fields.items() if each.kind is Kind.FLAG), "force"]
