"""Dice expressions such as `2d6+3` and `4d6kh3`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from rules.errors import Refusal, quoted
from rules.numbers import LARGEST, NUMBER, added, parse_whole

MOST_DICE = MOST_SIDES = 1000
_LONGEST = 100
_TERM = re.compile(r"([+-]?)(?:([0-9]*)d([0-9]+|%)(?:k([hl]?)([0-9]*))?|([0-9]+))")
_GAP = re.compile(r"[^\s+-]\s+[^\s+-]")


class Term(NamedTuple):
    """`number` dice, of which the `keep` highest or lowest count."""

    sign: int
    number: int
    sides: int
    keep: int
    lowest: bool

    def __str__(self) -> str:
        kept = f"k{'l' if self.lowest else 'h'}{self.keep}" if self.keep < self.number else ""
        return f"{self.number}d{self.sides}{kept}"


@dataclass(frozen=True, slots=True)
class Dice:
    terms: tuple[Term, ...]
    modifier: int = 0
    edge: int = 0  # so many more rolls, of which the highest counts; or, below 0, the lowest

    @property
    def least(self) -> int:
        """The least that the dice can show, without the modifier."""
        return sum(term.keep if term.sign > 0 else -term.keep * term.sides for term in self.terms)

    @property
    def most(self) -> int:
        return sum(term.keep * term.sides if term.sign > 0 else -term.keep for term in self.terms)

    def throw(self, random: Callable[[], float]) -> tuple[int, list[int]]:
        """What the dice show together, and each face that came up."""
        shown, faces = self._throw_once(random)
        for _ in range(abs(self.edge)):
            other, more = self._throw_once(random)
            shown, faces = (max if self.edge > 0 else min)(shown, other), faces + more
        return shown, faces

    def _throw_once(self, random: Callable[[], float]) -> tuple[int, list[int]]:
        shown, all_faces = 0, []
        for sign, number, sides, keep, lowest in self.terms:
            faces = [int(random() * sides) + 1 for _ in range(number)]
            shown += sign * sum(faces if keep == number else sorted(faces, reverse=not lowest)[:keep])
            all_faces += faces
        return shown, all_faces

    def with_edge(self, edge: int) -> "Dice":
        return replace(self, edge=edge) if edge else self

    def __add__(self, other: "Dice") -> "Dice":
        return Dice(self.terms + other.terms, self.modifier + other.modifier)

    def __neg__(self) -> "Dice":
        return Dice(tuple(term._replace(sign=-term.sign) for term in self.terms), -self.modifier)

    def twice(self) -> "Dice":
        """The dice two times, the modifier once."""
        terms: list[Term] = []
        for term in self.terms:
            keeps_all = term.keep == term.number
            terms += [term._replace(number=2 * term.number, keep=2 * term.keep)] if keeps_all else [term, term]
        return replace(self, terms=tuple(terms))

    @property
    def thrown(self) -> str:
        """The dice alone, as people say them: `d20`, `2d6`."""
        return _spoken(self.terms)

    def plus(self, bonus: int) -> str:
        """`d20 + 11`."""
        return self.thrown + added(self.modifier + bonus)

    def __str__(self) -> str:
        text = "".join(f"{'+' if term.sign > 0 else '-'}{term}" for term in self.terms)
        return (text + (f"{self.modifier:+}" if self.modifier or not text else "")).removeprefix("+")


@lru_cache(maxsize=256)
def _spoken(terms: tuple[Term, ...]) -> str:
    text = str(Dice(terms))
    return text[1:] if text.startswith("1d") else text


@lru_cache(maxsize=4096)
def parse_dice(text: str) -> Dice:
    """A plain number is dice too: a fixed amount."""
    if NUMBER.fullmatch(text):
        return Dice((), parse_whole(text))
    not_dice = Refusal(f"{quoted(text)} is not a number or dice; type something like 7 or 2d6+3.")
    rest = "".join(text.lower().replace("−", "-").split())
    if not rest or len(rest) > _LONGEST or _GAP.search(text):
        raise not_dice
    terms, modifier, position = [], 0, 0
    while position < len(rest):
        match = _TERM.match(rest, position)
        if not match or (position and not match[1]):
            raise not_dice
        sign, position = -1 if match[1] == "-" else 1, match.end()
        if match[6]:
            modifier += sign * int(match[6])
        else:
            terms.append(_term(sign, match))
    if sum(term.number for term in terms) > MOST_DICE or any(term.sides > MOST_SIDES for term in terms):
        raise Refusal(f"{quoted(text)} is too many; roll at most {MOST_DICE:,} dice of {MOST_SIDES:,} sides.")
    if abs(modifier) > LARGEST:
        raise Refusal(f"{quoted(text)} is too large; type a number within ±{LARGEST:,}.")
    dice = Dice(tuple(terms), modifier)
    if len(str(dice)) > _LONGEST:  # as it is saved, `d6` is `1d6`
        raise not_dice
    return dice


def _term(sign: int, match: re.Match[str]) -> Term:
    number, sides = int(match[2] or 1), 100 if match[3] == "%" else int(match[3])
    keep = number if match[4] is None else int(match[5] or 1)
    if not sides or not 1 <= keep <= number:
        raise Refusal(f"{quoted(match[0])} cannot be rolled; type something like 2d6 or 4d6kh3.")
    return Term(sign, number, sides, keep, match[4] == "l")


D10, D20, D24, D100 = (parse_dice(f"d{sides}") for sides in (10, 20, 24, 100))
