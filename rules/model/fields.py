"""Declared fields. Commands, forms, imports and saves all read a value through its field."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from rules.dice.expressions import parse_dice
from rules.errors import Refusal, listed, quoted
from rules.numbers import parse_number, parse_whole, stored
from rules.text import clean, clean_name, fold

# By field name. Each is what JSON holds: a whole number, a bool, a list of words, or text (dice and decimals too).
Values = dict[str, Any]

_YES = ("yes", "y", "on", "true", "1")
_NO = ("no", "n", "off", "false", "0")
_LARGEST_SAVED = 10**12
_JOINED = re.compile(r"[,;+/&]|\b(?:and|or|unless|except|from|but)\b")  # a list or a phrase, not one type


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
    least: int | None = None  # for dice, that they must be able to reach
    is_damage_type: bool = False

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
                dice = parse_dice(text)
                if self.least is not None and dice.most + dice.modifier < self.least:
                    raise Refusal(f"{self.name} cannot be {text}; type {self.least} or more.")
                return str(dice)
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

    def holds(self, value: object) -> bool:
        """Whether a save may have this value. That is more than can be typed, since earlier releases took more."""
        match self.kind:
            case Kind.WHOLE:
                return (
                    type(value) is int
                    and (-_LARGEST_SAVED if self.least is None else self.least) <= value <= _LARGEST_SAVED
                )
            case Kind.DICE:
                return isinstance(value, str) and str(parse_dice(value)) == value
            case Kind.WORD:
                return _is_word(value)
            case Kind.WORDS if not self.choices:
                return isinstance(value, list) and bool(value) and all(map(_is_word, value))
        return value is not None and repr(self.parse(written(value))) == repr(value)

    def _word(self, text: str) -> str:
        word = fold(clean_name(text))
        if not self.choices and self.is_damage_type and _JOINED.search(word):
            raise Refusal(f"{self.name} cannot be {quoted(text)}; a damage type is one word, such as fire.")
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


def _is_word(value: object) -> bool:
    return isinstance(value, str) and bool(value) and clean(value) == value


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
        if not known.holds(value):
            raise Refusal(f"{owner} has {quoted(written(value))} for {name}, which takes {known.takes}.")
