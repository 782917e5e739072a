"""Plays a fight to its end many times, with the rules of live play and a table that answers at once."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import sqrt
from random import Random

from rules.analysis import policy, tactics
from rules.combat import abilities, turns
from rules.engine.moments import M, N, Strike
from rules.engine.play import Choice, Play, Table
from rules.engine.rolls import Roll, Throw
from rules.errors import NoOdds, listed
from rules.model.abilities import Ability
from rules.model.encounter import Combatant, Fight

MOST_ROUNDS = 100
ASSUMPTIONS = (
    "Everyone standing attacks one standing enemy a turn, picked at random, with the attack of highest mean damage "
    "that they can pay for. Defenders react whenever that lowers the damage to expect. Nobody heals, flees or "
    f"comes off the bench. A fight not decided in {MOST_ROUNDS} rounds is a draw."
)
# The least chance to win, and the most members expected down, for each word.
_DIFFICULTIES = (
    ("trivial", 0.99, 0.05),
    ("easy", 0.95, 0.25),
    ("moderate", 0.8, 1.0),
    ("hard", 0.55, 1.0),
    ("deadly", 0.2, 1.0),
)
_Z = 1.96


@dataclass
class Tally:
    fights: int = 0
    wins: int = 0
    draws: int = 0
    rounds: Counter[int] = field(default_factory=Counter)  # fights by how many more rounds they took
    downs: Counter[int] = field(default_factory=Counter)  # by party member's id

    def merge(self, other: "Tally") -> None:
        self.fights += other.fights
        self.wins += other.wins
        self.draws += other.draws
        self.rounds.update(other.rounds)
        self.downs.update(other.downs)

    @property
    def win_chance(self) -> float:
        return self.wins / self.fights

    @property
    def margin(self) -> float:
        """How far Wilson's 95% interval reaches from the chance to win. It is never 0, even after a clean sweep."""
        n, chance = self.fights, self.win_chance
        centre = (chance + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
        half = _Z * sqrt(chance * (1 - chance) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
        return abs(centre - chance) + half

    @property
    def difficulty(self) -> str:
        if self.draws * 2 > self.fights:
            return "stalemate"
        share_down = sum(self.downs.values()) / self.fights / max(1, len(self.downs))
        fitting = (word for word, wins, down in _DIFFICULTIES if self.win_chance >= wins and share_down <= down)
        return next(fitting, "hopeless")


class _SeededTable(Table):
    def __init__(self, random: Callable[[], float]) -> None:
        self._random = random

    def roll(self, throw: Throw) -> Roll:
        return throw.showing(throw.dice.throw(self._random)[0])

    def choose(self, choice: Choice) -> str:
        return str(policy.best(choice))

    def recall(self, play: Play, rule: Callable[[Play, M], N], moment: M) -> N:
        found = policy.EXPLORER.for_any_hp(play, rule, moment)
        if found is None:
            return rule(play, moment)
        result: N = found.endings[bisect_right(found.thresholds, self._random())].happen(play, moment)
        return result


def check(fight: Fight) -> None:
    """Refuses a fight that cannot be forecast."""
    standing = [who for who in fight.combatants if who.standing]
    if unknown := [who.name for who in standing if who.keeps_own_sheet]:
        raise NoOdds(f"There are no figures for {listed(unknown, 'and')}; set max_hp and defenses, or bench them.")
    if len({who.side for who in standing}) < 2:
        raise NoOdds("A forecast needs someone standing on each side; add a party member and a foe.")


def simulate(fight: Fight, seed: int, numbers: range) -> Tally:
    """Each numbered fight has dice of its own, so the result does not depend on how the numbers are shared out."""
    tally, generator = Tally(), Random()
    table = _SeededTable(generator.random)
    repertoires = {who.id: tactics.attacks_of(fight, who) for who in fight.combatants}
    for number in numbers:
        generator.seed((2 * abs(seed) + (seed < 0)) << 32 | number)
        copy = fight.copy()
        _play_out(Play(copy, table), repertoires, generator.random)
        party = [who for who in copy.combatants if who.side == "party" and not who.benched and not who.marker]
        sides = {who.side for who in copy.combatants if who.standing}
        tally.fights += 1
        tally.wins += sides == {"party"}
        tally.draws += len(sides) != 1
        tally.rounds[min(MOST_ROUNDS, copy.round - max(1, fight.round) + 1)] += 1
        for who in party:
            tally.downs[who.id] += who.down
    return tally


def _play_out(play: Play, repertoires: dict[int, list[Ability]], random: Callable[[], float]) -> None:
    fight = play.fight
    last_round = max(1, fight.round) + MOST_ROUNDS - 1
    party, foes = _standing(fight)
    for who in _turns_from_now(play):
        if fight.round > last_round:
            return
        if not who.down and not who.marker:
            enemies = [each for each in (foes if who.side == "party" else party) if not each.down]
            if not enemies:
                return
            target = enemies[int(random() * len(enemies))]
            if chosen := tactics.strongest(play, who, target, repertoires[who.id]):
                abilities.use(play, Strike(who, target, chosen), (target,))
                if len(enemies) == 1 and target.down:
                    return


def _turns_from_now(play: Play) -> Iterator[Combatant]:
    if not play.fight.round:
        turns.start(play)
    if active := play.fight.find(play.fight.active):
        yield active
        turns.end_turn(play, active)
    yield from turns.coming_turns(play)


def _standing(fight: Fight) -> tuple[list[Combatant], list[Combatant]]:
    standing = [who for who in fight.combatants if who.standing]
    return [who for who in standing if who.side == "party"], [who for who in standing if who.side == "foe"]
