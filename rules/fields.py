"""Declared fields. Commands, forms, imports and saves all read a value through its field."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from rules.dice import parse_dice
from rules.errors import Refusal, listed, quoted
from rules.numbers import parse_number, parse_whole, stored
from rules.text import clean, clean_name, fold

# By field name. Each is what JSON holds: a whole number, a bool, a list of words, or text (dice and decimals too).
Values = dict[str, Any]

_YES = ("yes", "y", "on", "true", "1")
_NO = ("no", "n", "off", "false", "0")


class Kind(Enum):
    WHOLE = "a whole number"
    DECIMAL = "a number"
    DICE = "a number or dice"
    FLAG = "yes or no"
    CHOICE = "one of"
    WORD = "a word"
    WORDS = "a list"
    TEXT = "text"
    # These name something in the fight, so whoever reads the line looks them up.
    ITEM = "an item"
    ITEMS = "a list of items"
    WHO = "a combatant"


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    about: str
    default: Any = None
    choices: tuple[str, ...] = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    least: int | None = None

    def parse(self, text: str) -> Any:
        """The value that the text stands for; None for no text, which takes the value away."""
        if not (text := clean(text)):
            return None
        match self.kind:
            case Kind.WHOLE | Kind.DECIMAL:
                number = parse_whole(text) if self.kind is Kind.WHOLE else parse_number(text)
                if self.least is not None and number < self.least:
                    raise Refusal(f"{self.name} cannot be {text}; type {self.least} or more.")
                return stored(number)
            case Kind.DICE:
                return str(parse_dice(text))
            case Kind.FLAG:
                if fold(text) not in _YES + _NO:
                    raise Refusal(f"{self.name} cannot be {quoted(text)}; type yes or no.")
                return fold(text) in _YES
            case Kind.CHOICE | Kind.WORD:
                return self._word(text)
            case Kind.WORDS:
                words = (self._word(word) for word in re.split("[,;+]", text) if word.strip())
                return list(dict.fromkeys(words)) or None
        return text

    def _word(self, text: str) -> str:
        word = fold(clean_name(text))
        word = self.synonyms.get(word, word)
        if not self.choices or word in self.choices:
            return word
        if word.replace(" ", "_").replace("-", "_") in self.choices:
            return word.replace(" ", "_").replace("-", "_")
        started = [choice for choice in self.choices if choice.startswith(word)]
        if len(started) != 1:
            raise Refusal(f"{self.name} cannot be {quoted(text)}; type {listed(self.choices)}.")
        return started[0]

    @property
    def takes(self) -> str:
        """What may be typed, for help."""
        if self.choices:
            return f"a list of {', '.join(self.choices)}" if self.kind is Kind.WORDS else listed(self.choices)
        return str(self.kind.value)


Fields = dict[str, Field]


def by_name(*fields: Field) -> Fields:
    return {each.name: each for each in fields}


def whole(name: str, about: str, default: int | None = 0, least: int | None = None) -> Field:
    return Field(name, Kind.WHOLE, about, default, least=least)


def flag(name: str, about: str) -> Field:
    return Field(name, Kind.FLAG, about, False)


def choice(name: str, about: str, choices: Iterable[str], default: str | None = None, **synonyms: str) -> Field:
    return Field(name, Kind.CHOICE, about, default, tuple(choices), synonyms)


def written(value: Any) -> str:
    """A value as it would be typed."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ",".join(map(str, value))
    return "" if value is None else str(value)


def changed(values: Values, changes: Values) -> Values:
    """The values with the changes made; None takes one away."""
    return {name: value for name, value in (values | changes).items() if value is not None}


def check_values(values: Values, fields: Fields, owner: str) -> None:
    """Refuses stored values that the fields could not have produced."""
    for name, value in values.items():
        known = fields.get(name)
        if not known:
            raise Refusal(f"{owner} has {quoted(name)}, which this game lacks.")
        typed = written(value)
        if value is None or repr(known.parse(typed)) != repr(value):
            raise Refusal(f"{owner} has {quoted(typed)} for {name}, which takes {known.takes}.")
