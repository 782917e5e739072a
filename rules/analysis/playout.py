"""One fight played to its end, with the rules of live play and a table that answers at once."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from rules.analysis import likeness, policy, tactics
from rules.analysis.sampling import RecallingTable, SeededTable
from rules.analysis.tactics import Options, TurnPart
from rules.combat import abilities, turns
from rules.engine.moments import Strike
from rules.engine.play import Play
from rules.engine.rules import rules_of
from rules.model.abilities import Ability
from rules.model.encounter import Combatant, Fight

MOST_ROUNDS = 100


class Playout:
    """It changes the fight that it is given. With `focus`, everyone goes for the weakest enemy."""

    def __init__(self, fight: Fight, options: Mapping[int, Options], focus: bool, random: Callable[[], float]) -> None:
        table = SeededTable(random) if rules_of(fight).has_steps else RecallingTable(random)
        self._play, self._options = Play(fight, table), options
        self._focus, self._random = focus, random
        self._rules, self._left = rules_of(fight), partial(policy.hp_left, fight)
        present = [who for who in fight.combatants if not who.benched and not who.marker]
        party, foes = ([who for who in present if who.side == side] for side in ("party", "foe"))
        self._allies, self._enemies = {"party": party, "foe": foes}, {"party": foes, "foe": party}

    def run(self) -> None:
        fight = self._play.fight
        last_round = max(1, fight.round) + MOST_ROUNDS - 1
        restless = [who for who in fight.combatants if self._options[who.id].between_turns]
        uses = range(tactics.MOST_USES if self._rules.paces_turns else 1)
        for who in self._turns_from_now():
            if fight.round > last_round:
                return
            for part in self._options[who.id].turn:
                for _ in uses[:1] if who.marker else uses:
                    if who.down:
                        break
                    if part.heals and self._heal(who, part):
                        continue
                    usable = tactics.usable(fight, who, part.attacks) if who.conditions or who.spent else part.fresh
                    if not self._strike(who, usable):
                        break
            for other in restless:
                if other is not who and other.standing:
                    self._strike(other, tactics.usable(fight, other, self._options[other.id].between_turns))
            if self._is_over():
                return

    def _turns_from_now(self) -> Iterator[Combatant]:
        play = self._play
        if not play.fight.round:
            turns.start(play)
        likeness.share_sheets(play.fight)
        if active := play.fight.find(play.fight.active):
            yield active
            turns.end_turn(play, active)
        yield from turns.coming_turns(play)

    def _is_over(self) -> bool:
        for side in self._allies.values():
            for who in side:
                if not who.down and not who.departed:
                    break
            else:
                return True
        return False

    def _heal(self, who: Combatant, part: TurnPart) -> bool:
        fight, allies = self._play.fight, [each for each in self._allies[who.side] if not each.departed]
        fallen = [each for each in allies if each.down and self._rules.can_be_healed(fight, each)]
        if not fallen or not (heals := tactics.usable(fight, who, part.heals)):
            return False
        ability = tactics.best_heal(heals)
        standing = sorted((each for each in allies if not each.down), key=self._left)
        targets = [*self._shuffled(fallen, ability.targets), *standing][: ability.targets]
        abilities.use(self._play, Strike(who, targets[0], ability), targets)
        return True

    def _strike(self, who: Combatant, usable: list[Ability]) -> bool:
        enemies = []
        for each in self._enemies[who.side]:  # quicker than a comprehension
            if not each.down and not each.departed:
                enemies.append(each)
        if not usable or not enemies:
            return False
        ability = usable[0]
        if self._focus:
            enemies.sort(key=self._left)
        elif len(usable) == 1 and ability.reach == 1:  # the commonest case, made quick
            enemies = [enemies[int(self._random() * len(enemies))]]
        else:
            self._shuffled(enemies, max(each.reach for each in usable))
        if len(usable) > 1:
            ability = tactics.best_attack(self._play, who, enemies, usable)
        abilities.use(self._play, Strike(who, enemies[0], ability), enemies[: ability.reach])
        return True

    def _shuffled(self, some: list[Combatant], count: int) -> list[Combatant]:
        """Only the first so many are drawn, in place, since a side may have hundreds."""
        for index in range(min(count, len(some) - 1)):
            drawn = index + int(self._random() * (len(some) - index))
            some[index], some[drawn] = some[drawn], some[index]
        return some
