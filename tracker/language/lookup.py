"""Finding what a name stands for. A word that fits several things, or none, is refused: nothing is guessed."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property, partial
from itertools import combinations, islice
from typing import Any

from rules.combat import equipment
from rules.combat.conditions import COMMON
from rules.combat.naming import split_number
from rules.errors import Refusal, listed, quoted
from rules.model.encounter import Combatant, Fight
from rules.model.entries import Entry, Item
from rules.model.fields import Field, Kind, split_saves
from rules.model.figures import same_save
from rules.model.profile import profile
from rules.text import LONGEST_NAME, fold, loose, singulars
from tracker.language.words import Word, joined
from tracker.record.documents import ITEM
from tracker.storage.folder import Folder
from tracker.storage.library import Library

GROUPS = ("party", "foes", "all")
_GROUP_WORDS = {"everyone": "all", "players": "party", "pcs": "party", "enemies": "foes", "monsters": "foes"}
_ARTICLE = re.compile(r"^(?:all )?(?:the |and )?")
EXACT, SHORTENED = 2, 1
_MOST_FROM_LIBRARY = 100
_NUMBERS = re.compile(r"(.*?\D)\s*([0-9]{1,6})(?:-([0-9]{1,6}))?")


class Ambiguous(Refusal):
    """The word is clearly meant as a name, though it picks out nobody or several."""


class _Unknown(Refusal):
    """Worded only when shown: the parser tries and drops many readings, and finding similar names is slow."""

    def __init__(self, message: Callable[[], str]) -> None:
        self._message = message

    def __str__(self) -> str:
        return self._message()


def pick(text: str, names: Iterable[str], what: str) -> tuple[str, int]:
    """The exact name, else the only one that starts so; and how well it matched."""
    known = {fold(name): name for name in names}
    if fold(text) in known:
        return known[fold(text)], EXACT
    started = [name for name in known.values() if loose(name).startswith(loose(text))] if text else []
    if len(started) > 1:
        raise Ambiguous(f"{quoted(text)} could be {listed(started)}; type more of it.")
    if not started:
        advice = f"type {listed(known.values(), 'or', 16)}" if known else "there is none to choose from"
        raise Refusal(f"{quoted(text)} is not {what}; {advice}.")
    return started[0], SHORTENED


@dataclass
class Scope:
    """What the words of one line can refer to."""

    fight: Fight
    library: Library
    folder: Folder
    selection: Sequence[int] | None = None  # the screen's marked rows or cursor; None in a script
    _found: dict[tuple[str, bool], tuple[list[Combatant], int, bool]] = field(default_factory=dict)

    @cached_property
    def by_name(self) -> dict[str, Combatant]:
        return {fold(who.name): who for who in self.fight.combatants}

    @cached_property
    def items(self) -> dict[str, Item]:
        return equipment.available(self.fight)

    @cached_property
    def effects(self) -> dict[str, Entry]:
        return {each.name: each for each in (*self.fight.game.effects, *self.fight.effects)}

    @cached_property
    def condition_names(self) -> list[str]:
        """The likeliest first."""
        borne = (each.name for who in self.fight.combatants for each in who.conditions if not each.summons)
        return list(dict.fromkeys([*borne, *self.effects, *self.library.starting_with("effects", ""), *COMMON]))

    @cached_property
    def save_names(self) -> list[str]:
        game = self.fight.game
        given = (name for who in self.fight.combatants for name in profile(game, who.sheet).saves)
        return list(dict.fromkeys([*given, *game.save_names]))

    def combatants(self, ids: Iterable[int] | None) -> list[Combatant]:
        """Those with these ids; everyone for None."""
        wanted = None if ids is None else set(ids)
        return [who for who in self.fight.combatants if wanted is None or who.id in wanted]

    def default_targets(self) -> list[Combatant]:
        found = self.combatants([self.fight.active or 0] if self.selection is None else self.selection)
        if not found:
            raise Refusal(f"Name who it is for; {self._who_is_here()}.")
        return found

    def _who_is_here(self) -> str:
        names = [who.name for who in self.fight.combatants]
        return f"type {listed(names, 'or', 6)}" if names else "add someone first, such as: add Goblin hp=7"

    def who(self, words: Sequence[Word], benched: bool = False, fallen: bool = True) -> tuple[list[Combatant], int]:
        """The two flags say whom a group, range or pattern takes in."""
        if exact := self.by_name.get(fold(joined(words))):
            return [exact], EXACT
        if words[-1].keyword.endswith(","):
            raise Refusal("A list ends with a comma; name one more, or take it out.")
        found: dict[int, Combatant] = {}
        rank = EXACT
        for part in _parts(words):
            if part not in self._found:
                self._found[part] = self._part(*part)
            matches, part_rank, is_group = self._found[part]
            rank = min(rank, part_rank)
            found |= {
                who.id: who
                for who in matches
                if not is_group or ((benched or not who.benched) and (fallen or not who.down))
            }
        if not found:
            raise Refusal(f"{quoted(joined(words))} takes in nobody who is on the field; name someone.")
        return list(found.values()), rank

    def _part(self, text: str, is_quoted: bool) -> tuple[list[Combatant], int, bool]:
        everyone, wanted = self.fight.combatants, loose(text)
        if exact := self.by_name.get(fold(text)):
            return [exact], EXACT, False
        if wanted in GROUPS and not is_quoted:
            sides = {"party": ("party",), "foes": ("foe",), "all": ("party", "foe")}[wanted]
            return [who for who in everyone if who.side in sides], EXACT, True
        if (match := _NUMBERS.fullmatch(wanted)) and (numbered := self._numbered(text, match)):
            return numbered, SHORTENED, match[3] is not None
        if self.has_left(text):
            raise Ambiguous(f"{quoted(text)} is no longer in this fight; {self._who_is_here()}.")
        started = [who for who in everyone if wanted and loose(who.name).startswith(wanted)]
        if wanted[-1:].isdigit():  # 1 is not the start of 10
            started = [who for who in started if not loose(who.name)[len(wanted) :][:1].isdigit()]
        if len(started) > 1:
            raise Ambiguous(f"{quoted(text)} could be {listed(who.name for who in started)}; type more of it.")
        if started:
            return started, SHORTENED, False
        pattern = wanted.replace("[", "[[]")
        if "*" in wanted and (fitting := [who for who in everyone if fnmatchcase(loose(who.name), pattern)]):
            return fitting, SHORTENED, True
        if not is_quoted and (spoken := self._as_spoken(wanted)):
            return spoken
        raise _Unknown(partial(self._nobody_called, text))

    def _as_spoken(self, wanted: str) -> tuple[list[Combatant], int, bool] | None:
        """`goblins`, `the orc`, `everyone`, `Ana and Bob`."""
        if families := singulars(wanted):
            kin = (who for who in self.fight.combatants if loose(who.name).startswith(tuple(families)))
            if copies := [who for who in kin if loose(split_number(who.name)[0]) in families]:
                return copies, SHORTENED, True
        names = [_GROUP_WORDS.get(name, name) for name in _ARTICLE.sub("", wanted).split(" and ")]
        if names == [wanted]:
            return None
        parts = [self._part(name, False) for name in names]
        return [who for found, _, _ in parts for who in found], SHORTENED, any(is_group for _, _, is_group in parts)

    def _nobody_called(self, text: str) -> str:
        close = [self.by_name[name].name for name in get_close_matches(fold(text)[:LONGEST_NAME], self.by_name)]
        return f"Nobody here is called {quoted(text)}; {f'try {listed(close)}' if close else self._who_is_here()}."

    def has_left(self, name: str) -> bool:
        """Whether this was the name of a copy."""
        family, number = split_number(fold(name))
        return fold(name) not in self.by_name and 0 < number <= self.fight.numbers.get(family, 0)

    def names_someone(self, words: Sequence[Word]) -> bool:
        try:
            return bool(self.who(words, benched=True))
        except Refusal as refusal:
            return isinstance(refusal, Ambiguous)

    def _numbered(self, text: str, match: re.Match[str]) -> list[Combatant]:
        """`g2` or `g1-6`. A lone Goblin beside Goblin 2 counts as the first."""
        start, (low, high) = match[1].strip(), sorted((int(match[2]), int(match[3] or match[2])))
        families: dict[str, dict[int, Combatant]] = {}
        for who in self.fight.combatants:
            family, number = split_number(who.name)
            if loose(family).startswith(start):
                families.setdefault(loose(family), {})[number] = who
        fitting = {}
        for family, members in families.items():
            if 0 in members and self.fight.numbers.get(fold(members[0].name)):
                members.setdefault(1, members[0])
            if within := [members[number] for number in sorted(members) if max(1, low) <= number <= high]:
                fitting[family] = within
        if start in fitting or start in map(loose, self.fight.numbers):  # a whole name is never the start of another
            return fitting.get(start, [])
        if len(fitting) < 2:
            return next(iter(fitting.values()), [])
        raise Ambiguous(
            f"{quoted(text)} could be {listed(each[0].name for each in fitting.values())}; type more of it."
        )

    def value(self, declared: Field, text: str) -> Any:
        """As `Field.parse`, but with gear looked up."""
        value = declared.parse(text)
        if declared.kind is Kind.SAVES:
            for one, other in combinations(split_saves(value or ()), 2):
                if same_save(one, other):
                    raise Refusal(f"{one} and {other} are the same save; give it once.")
        if declared.kind is Kind.ITEMS:
            return [ITEM.dump(item) for item in self.outfit(value or "")]
        if declared.kind is Kind.ITEM and value:
            return ITEM.dump(self.item(value)[0])
        return value

    def item(self, text: str) -> tuple[Item, int]:
        """From this fight or the game, else from the library."""
        if found := self.items.get(fold(text)) or self.library.item(text):
            return found, EXACT
        names = [*(item.name for item in self.items.values()), *self.library.starting_with("gear", text)]
        name, rank = pick(text, names, f"gear in {self.fight.game.title}")
        return self.item(name)[0], rank

    def gear_on_offer(self) -> list[Item]:
        """This fight's, and the first of the library's."""
        kept = (name for name in self.library.starting_with("gear", "") if fold(name) not in self.items)
        found = list(self.items.values())
        for name in islice(kept, _MOST_FROM_LIBRARY):
            with suppress(Refusal):  # it no longer fits the game
                found.append(self.item(name)[0])
        return found

    def pieces(self, text: str) -> tuple[tuple[Item, ...], int]:
        """An item, or the items of a set."""
        sets = self.fight.game.sets
        if not self._is_item(text) and any(loose(name).startswith(loose(text)) for name in sets):
            name, rank = pick(text, [*sets, *(item.name for item in self.items.values())], "gear")
            if name in sets:
                return sets[name], rank
        item, rank = self.item(text)
        return (item,), rank

    def outfit(self, text: str) -> list[Item]:
        """`Fullplate attuned, Heavy Shield`. A name may itself hold a separator, as `Sword +1` does."""
        pieces, found = re.split("([,;+])", text), []
        if len(pieces) > 200:
            raise Refusal("That is too much gear; name one item for each slot.")
        while pieces:
            lengths = range(len(pieces), 1, -2)
            length = next((n for n in lengths if self._is_item(self._worn_as("".join(pieces[:n]))[0])), 1)
            name, flags = self._worn_as("".join(pieces[:length]))
            if name and (fold(name) != "none" or self._is_item(name)):
                found += [Item(item.name, item.fields | flags) for item in self.pieces(name)[0]]
            del pieces[: length + 1]
        return found

    def _is_item(self, name: str) -> bool:
        return fold(name) in self.items or self.library.item(name) is not None

    def _worn_as(self, text: str) -> tuple[str, dict[str, bool]]:
        name, flags = text.strip(), {}
        for flag in self.fight.game.wear_flags:
            if name.lower().endswith(f" {flag.name}") and not self._is_item(name):
                name, flags[flag.name] = name[: -len(flag.name)].strip(), True
        return name, flags


def _parts(words: Sequence[Word]) -> list[tuple[str, bool]]:
    """Between the commas, each with whether it was quoted."""
    parts: list[tuple[str, bool]] = [("", False)]
    for word in words:
        first, *more = [word.text] if word.quoted else word.text.split(",")
        parts[-1] = (f"{parts[-1][0]} {first}".strip(), parts[-1][1] or word.quoted)
        parts += [(each, False) for each in more]
    return [part for part in parts if part[0]]
