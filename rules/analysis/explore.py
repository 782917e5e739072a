"""Runs a rule on stand-ins, follows every roll, merges equal endings and returns their distribution.

A distribution is remembered under the readings that led to it, in their order. These form a tree: each reading decides
which comes next. So it is found again by reading the same fields, whoever and whatever else is in the fight.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from math import lcm
from typing import Any, Generic

from rules.analysis.paths import OpenRoll, Paths
from rules.analysis.watched import COLLECTIONS, FIGHT, SOURCE, TARGET, Originals, Role, StandInFight, Writes, as_key
from rules.engine import triggers
from rules.engine.moments import M, Moment, N
from rules.engine.play import Choice, Play, Table
from rules.engine.rolls import Roll, Throw
from rules.engine.rules import rules_of
from rules.errors import NoOdds, Refusal, TooLarge
from rules.model.encounter import Combatant

MOST_PATHS = 30_000  # of one rule, with the rules that it merges counted as one roll each
MOST_RUNS = 300_000  # of all rules, for one question
_MOST_REMEMBERED = 40_000
_MOST_TRIES = 2
# A stranger's rules get less, and least where a prompt may be waiting.
_MOST_RUNS_OF_STEPS, _MOST_RUNS_TO_WEIGH_STEPS = 120_000, 25_000
_TOO_LARGE = "These odds are too large to work out; use fewer or smaller dice."
_new_tuple = tuple.__new__  # makes a named tuple without a call in Python
# Picks an option while exploring, and raises NoOdds if it cannot.
ExactPolicy = Callable[[Choice], str]


@dataclass(slots=True)
class Ending:
    """One way for a rule to end: its result, with roles for the two combatants, and what it changed."""

    kind: Any
    source: Role
    target: Role
    details: tuple[Any, ...]
    writes: Writes

    def happen(self, play: Play, moment: Moment) -> Any:
        """Makes the changes to the fight, and returns the result."""
        for role, name, value in self.writes:
            setattr(holder(role, play, moment), name, value)
        if self.source == SOURCE and self.target == TARGET:
            return _new_tuple(self.kind, moment[:2] + self.details)
        return self.kind(holder(self.source, play, moment), holder(self.target, play, moment), *self.details)


def holder(role: Role, play: Play, moment: Moment) -> Any:
    if role == TARGET:
        return moment.target
    if role == SOURCE:
        return moment.source
    return play.fight if role == FIGHT else play.fight.find(role)


@dataclass(eq=False)
class Distribution(Generic[N]):
    endings: list[Ending]
    ways: list[int]
    out_of: int
    choices: frozenset[tuple[str, str]]  # each question's key with an option that was taken on some path
    is_cut: bool  # exploding dice were followed only so far

    @cached_property
    def thresholds(self) -> list[float]:
        """For drawing one: it is the first whose threshold is above a number from 0 to 1."""
        return [ways / self.out_of for ways in accumulate(self.ways)]


@dataclass(slots=True)
class _Reading:
    role: Role
    name: str
    is_collection: bool
    next_by_value: dict[Hashable, Any] = field(default_factory=dict)


_Known = Distribution[Any] | NoOdds


class Explorer:
    def __init__(self, policy: ExactPolicy) -> None:
        self.policy = policy
        self._trees: dict[Hashable, _Reading | _Known] = {}
        self._remembered = 0
        self._given_up: Counter[Hashable] = Counter()

    def explore(
        self,
        play: Play,
        rule: Callable[..., N],
        moment: Moment,
        more: tuple[Hashable, ...] = (),
        weighing: bool = False,
    ) -> Distribution[N]:
        """The distribution of `rule(play, moment, *more)`. Nothing in the fight is changed."""
        key = _key(play, rule, moment, more, weighing)
        found = self._look_up(key, play, moment, stop_at="")
        if found is None:
            found = self._work_out(key, play, rule, moment, more, weighing)
        if isinstance(found, NoOdds):
            raise type(found)(*found.args)
        assert isinstance(found, Distribution)
        return found

    def for_any_hp(self, play: Play, rule: Callable[..., N], moment: Moment) -> Distribution[N] | None:
        """None if it depends on somebody's HP, and so would seldom be of use again; or if it cannot be had."""
        key = _key(play, rule, moment, (), False)
        found = self._look_up(key, play, moment, stop_at="hp")
        if found is None:
            self._work_out(key, play, rule, moment, (), False)
            found = self._look_up(key, play, moment, stop_at="hp")
        return found if type(found) is Distribution else None

    def _look_up(self, key: Hashable, play: Play, moment: Moment, stop_at: str) -> _Reading | _Known | None:
        node = self._trees.get(key)
        source, target = moment.source, moment.target
        while type(node) is _Reading and node.name != stop_at:
            role = node.role
            who = target if role == TARGET else source if role == SOURCE else holder(role, play, moment)
            value = getattr(who, node.name, None)
            node = node.next_by_value.get(as_key(value) if node.is_collection else value)
        return node

    def _work_out(
        self,
        key: Hashable,
        play: Play,
        rule: Callable[..., N],
        moment: Moment,
        more: tuple[Hashable, ...],
        weighing: bool,
    ) -> _Known:
        # A stranger's rules may be too large to weigh wherever they stand, and each try takes seconds.
        hopeless = (play.fight.game, rule) if weighing and rules_of(play.fight).has_steps else None
        if self._given_up[hopeless] >= _MOST_TRIES:
            return TooLarge(_TOO_LARGE)
        originals = Originals(play.fight, moment.source, moment.target)
        most_runs = _MOST_RUNS_TO_WEIGH_STEPS if weighing else _MOST_RUNS_OF_STEPS
        table = _ExploringTable(self, play.table, weighing, most_runs if rules_of(play.fight).has_steps else MOST_RUNS)
        found: _Known
        try:
            found = _follow_every_path(table, originals, triggers.guardians(play), rule, moment, more)
        except _OutOfRuns:
            if isinstance(play.table, _ExploringTable):
                raise
            if hopeless:
                self._given_up[hopeless] += 1
            return TooLarge(_TOO_LARGE)  # not remembered: with what was learned on the way it may be had next time
        except RecursionError:
            return TooLarge(_TOO_LARGE)
        except Refusal as refusal:
            found = TooLarge(str(refusal)) if isinstance(refusal, TooLarge) else NoOdds(str(refusal))
        self._remember(key, originals, found)
        return found

    def _remember(self, key: Hashable, originals: Originals, found: _Known) -> None:
        self._remembered += 1
        if self._remembered > _MOST_REMEMBERED:
            self._trees, self._remembered = {}, 0
        branches: dict[Hashable, Any] = self._trees
        for role, name, value in originals.readings:
            node = branches.setdefault(key, _Reading(role, name, name in COLLECTIONS))
            assert (node.role, node.name) == (role, name), "a rule has looked at something that is not in the fight"
            branches, key = node.next_by_value, value
        branches[key] = found


def _key(play: Play, rule: Hashable, moment: Moment, more: tuple[Hashable, ...], weighing: bool) -> Hashable:
    """All that a rule is given, apart from what it reads."""
    guardians = triggers.guardians(play) if play.guardians is None else play.guardians
    return rule, moment[2:], more, weighing, moment.source is moment.target, play.fight.game, guardians


class _OutOfRuns(Exception):
    pass


class _ExploringTable(Table):
    explores = True

    def __init__(self, explorer: Explorer, outer: Table, weighing: bool, most_runs: int) -> None:
        self._explorer, self.weighing, self.paths = explorer, weighing, Paths()
        self.choices: set[tuple[str, str]] = set()
        self.is_cut = False
        # One count for all levels.
        self.runs_left: list[int] = outer.runs_left if isinstance(outer, _ExploringTable) else [most_runs]

    def roll(self, throw: Throw) -> Roll:
        if throw.announced:
            raise NoOdds(f"{throw.who.name}'s saves are unknown; give them with set, as in saves=dex:2.")
        self.is_cut |= throw.dice.is_open_ended
        try:
            return OpenRoll(throw, self.paths)
        except NoOdds:
            if not self.weighing:
                raise
            return throw.showing((throw.dice.least + throw.dice.most) // 2)  # near enough to choose by

    def choose(self, choice: Choice) -> str:
        option = self._explorer.policy(choice)
        self.choices.add((choice.key, option))
        return option

    def charge(self, runs: int) -> None:
        self.runs_left[0] -= runs

    def merge(self, play: Play, rule: Callable[[Play, M], N], moment: M) -> N:
        found = self._explorer.explore(play, rule, moment, (), self.weighing)
        self.choices |= found.choices
        self.is_cut |= found.is_cut
        result: N = found.endings[self.paths.fork(found.ways, found.out_of)].happen(play, moment)
        return result


def _follow_every_path(
    table: _ExploringTable,
    originals: Originals,
    guardians: tuple[int, ...],
    rule: Callable[..., Moment],
    moment: Moment,
    more: tuple[Hashable, ...],
) -> Distribution[Any]:
    paths, kind, details = table.paths, type(moment), moment[2:]
    endings: dict[Hashable, Ending] = {}
    ways: dict[tuple[Hashable, int], int] = {}  # by ending and denominator, which spares fractions
    for _ in range(MOST_PATHS):
        table.charge(1)
        if table.runs_left[0] < 0:
            raise _OutOfRuns
        fight: Any = StandInFight(originals)
        play = Play(fight, table, weighing=table.weighing, guardians=guardians)
        result = rule(play, kind(fight.source, fight.target, *details), *more)  # type: ignore[call-arg]
        ending = Ending(type(result), _role(result.source), _role(result.target), result[2:], fight.all_writes())
        writes = tuple((role, name, as_key(value)) for role, name, value in ending.writes)
        key = (ending.kind, ending.source, ending.target, ending.details, writes)
        endings.setdefault(key, ending)  # hashing decides any roll that is still open, so the chance is read after it
        ways[key, paths.out_of] = ways.get((key, paths.out_of), 0) + paths.ways
        if not paths.advance():
            out_of = lcm(*{denominator for _, denominator in ways})
            sums = dict.fromkeys(endings, 0)
            for (each, denominator), count in ways.items():
                sums[each] += count * (out_of // denominator)
            return Distribution(
                list(endings.values()), list(sums.values()), out_of, frozenset(table.choices), table.is_cut
            )
    raise TooLarge(_TOO_LARGE)


def _role(who: Combatant) -> Role:
    role: Role = who.role  # type: ignore[attr-defined]
    return role
