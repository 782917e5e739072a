"""The exact odds of a whole ability on one target, with everyone choosing as `auto` would."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from rules.analysis import policy
from rules.analysis.explore import holder
from rules.combat import abilities, health
from rules.engine.moments import NO_EDGE, Edge, Strike
from rules.engine.play import Play, Table
from rules.errors import NoOdds
from rules.model.abilities import Ability
from rules.model.encounter import Combatant, Fight


@dataclass(frozen=True)
class Odds:
    ability: Ability = field(compare=False)  # in the form that these are for
    hit: Fraction  # that it hits or the save fails; in a routine, that any part does
    mean_damage: Fraction  # not capped by HP
    mean_healing: Fraction
    down: Fraction
    damage: Mapping[int, Fraction]  # the chance of each amount, a miss included


def require_figures(who: Combatant) -> None:
    if who.keeps_own_sheet:
        raise NoOdds(f"{who.name} has no figures here; give them first, starting with: set {who.name} max_hp=N")


def odds(fight: Fight, source: Combatant, target: Combatant, ability: Ability, edge: Edge = NO_EDGE) -> Odds:
    """An attack that another intercepts does not hit this target. What the ability costs is not looked at."""
    health.without_markers([target])
    require_figures(target)
    if ability.entry == fight.game.default_attack and not source.marker:
        require_figures(source)
    play, strike = Play(fight, Table()), Strike(source, target, ability, edge)
    if ability.forms:
        strike = strike._replace(
            ability=ability.forms[policy.exactly_best(abilities.form_choice(play, strike, [target]))]
        )
    found = policy.EXPLORER.explore(play, abilities.on_one, strike)
    damage: Counter[int] = Counter()
    hits = healing = downs = 0
    for ending, ways in zip(found.endings, found.ways, strict=True):
        result = ending.kind(None, None, *ending.details)
        if holder(ending.target, play, strike) is not target:
            damage[0] += ways
            continue
        damage[result.dealt] += ways
        hits += ways if result.hit else 0
        healing += ways * result.healed
        if (ending.target, "down", True) in ending.writes and not target.down:
            downs += ways
    return Odds(
        strike.ability,
        hit=Fraction(hits, found.out_of),
        mean_damage=Fraction(sum(amount * ways for amount, ways in damage.items()), found.out_of),
        mean_healing=Fraction(healing, found.out_of),
        down=Fraction(downs, found.out_of),
        damage={amount: Fraction(ways, found.out_of) for amount, ways in sorted(damage.items())},
    )
