"""Damage in parts, and what is resisted: `2d10+6 piercing + 1d6 fire`, `slashing unless magical or silvered`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rules.dice.expressions import Dice, parse_dice
from rules.errors import Refusal, quoted
from rules.text import clean_name, fold

MOST_PARTS = 8
COMMON_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing", "poison", "psychic"),
    *("radiant", "slashing", "thunder"),
)
_WORDS = r"[^\W\d]{2}[^\W\d]*(?:[ ,'-]+[^\W\d]+(?![\w%]))*"
_PART = re.compile(rf"(?P<dice>.*?[0-9%hl])(?: (?P<words>{_WORDS}) ?(?:\+ ?(?=.)|$)|$)")
_JOINED = re.compile(r"[,;+/&]|\b(?:and|or|unless|except|from|but|plus)\b")  # a list or a phrase, not one word


class DamagePart(NamedTuple):
    dice: Dice
    type: str = ""

    def __str__(self) -> str:
        return f"{self.dice} {self.type}".strip()


def damage_word(text: str) -> str:
    """A type or a tag."""
    word = fold(clean_name(text))
    if _JOINED.search(word):
        raise Refusal(f"{quoted(text)} is not one word, such as fire; for several types, type 7 slashing + 3 fire.")
    return word


@lru_cache(maxsize=4096)
def parse_tagged_damage(text: str) -> tuple[tuple[DamagePart, ...], tuple[str, ...]]:
    """The parts, and the tags: whatever words follow a part's type."""
    rest, tags = " ".join(text.lower().split()), []
    parts: list[DamagePart] = []
    while rest or not parts:
        match = _PART.match(rest) if len(rest) <= 1000 else None
        if match is None:
            return (DamagePart(parse_dice(text)),), ()  # which says what is wrong
        dice = parse_dice(match["dice"])
        if "," in (match["words"] or "").partition(" ")[0]:
            damage_word(match["words"])
        words = [damage_word(word) for word in re.split("[ ,]+", match["words"] or "") if word and word != "damage"]
        parts.append(DamagePart(dice, words[0] if words else ""))
        tags += words[1:]
        rest = rest[match.end() :]
    if len(parts) > MOST_PARTS:
        raise Refusal(f"Damage has at most {MOST_PARTS} parts; add some together.")
    return tuple(parts), tuple(tags)


def parse_damage(text: str) -> tuple[DamagePart, ...]:
    parts, tags = parse_tagged_damage(text)
    if tags:
        raise Refusal(f"{quoted(text)} has more than a type after its dice; give the rest as tags={','.join(tags)}.")
    return parts


def damage_text(parts: Iterable[DamagePart]) -> str:
    return " + ".join(map(str, parts))


def typed_as(parts: tuple[DamagePart, ...], damage_type: str | None) -> tuple[DamagePart, ...]:
    """`type=` is the type of the first part."""
    return (parts[0]._replace(type=damage_type), *parts[1:]) if damage_type and parts else parts


def parse_resistances(text: str) -> list[str]:
    """One entry for each type. An exception covers the types before it, back to a `;`."""
    entries = []
    for clause in text.lower().split(";"):
        types, *exception = re.split(r"\bunless\b", clause, maxsplit=1)
        unless = ""
        if exception:
            if "," in exception[0].rpartition(" or ")[2]:
                raise Refusal(f"In {quoted(clause.strip())}, join the tags with or, and put a ; before another type.")
            unless = " unless " + " or ".join(map(damage_word, re.split(r",? or |,", exception[0])))
        names = [damage_word(each) for each in re.split(r"[,+]|\band\b", types) if each.strip()]
        if unless and not names:
            raise Refusal(f"{quoted(clause.strip())} lacks a damage type before unless.")
        entries += [name + unless for name in names]
    return list(dict.fromkeys(entries))


def resisted_type(entry: str) -> str:
    return entry.partition(" unless ")[0]


def covers(entries: Iterable[str], damage_type: str, tags: frozenset[str]) -> bool:
    """Whether a list such as `resist` applies to this damage."""
    for entry in entries:
        name, _, exceptions = entry.partition(" unless ")
        if name == damage_type and tags.isdisjoint(exceptions.split(" or ")):
            return True
    return False
