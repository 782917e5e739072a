"""Events become lines of the log. What the players may be told of each is decided here, as it happens."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from rules.engine.play import Event
from rules.model.encounter import Combatant, Fight
from rules.numbers import shown
from rules.text import printable


@dataclass(frozen=True, slots=True)
class LogLine:
    kind: str
    text: str
    players: str = ""
    about: tuple[int, ...] = ()  # the combatants in it, its subject first
    by: int | None = None  # who dealt the damage
    amount: int = 0


def narrate(fight: Fight, events: Iterable[Event]) -> tuple[LogLine, ...]:
    return tuple(_line(fight, event) for event in events)


def _line(fight: Fight, event: Event) -> LogLine:
    named = [value for value in event.values if isinstance(value, Combatant)]
    players = ""
    is_set_up = not fight.round and not (fight.begun and all(who.id in fight.met for who in named))
    if event.public and not is_set_up and not any(who.secret or not who.alias for who in named):
        players = event.public.format(*(v.alias if isinstance(v, Combatant) else _text(v) for v in event.values))
    text = event.template.format(*map(_text, event.values))
    by = event.by.id if event.by else None
    return LogLine(event.kind, printable(text), players, tuple(who.id for who in named), by, event.amount)


def _text(value: object) -> str:
    if isinstance(value, Combatant):
        return value.name
    return shown(value) if isinstance(value, Fraction) else "?" if value is None else str(value)
