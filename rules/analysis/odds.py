"""The exact odds of a whole ability on one target, with everyone choosing as `auto` would."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from rules.analysis import policy
from rules.analysis.explore import holder
from rules.combat import abilities, actions, health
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
    form: str | None = field(compare=False)
    choices: Mapping[str, list[str]] = field(compare=False)  # by question, the options that are taken on the way


def require_figures(who: Combatant) -> None:
    if who.keeps_own_sheet:
        raise NoOdds(f"{who.name} has no figures here; give them first, starting with: set {who.name} max_hp=N")


def require_possible(fight: Fight, who: Combatant, ability: Ability) -> None:
    """Refuses what they could not use on their own turn."""
    if reason := "is down" if who.down else actions.obstacle(*actions.on_own_turn(fight, who), ability):
        raise NoOdds(f"There are no odds for {ability.name}: {who.name} {reason}.")


def odds(
    fight: Fight, source: Combatant, target: Combatant, ability: Ability, edge: Edge = NO_EDGE, form: str | None = None
) -> Odds:
    """An attack that another intercepts does not hit this target. Without a form, it is the one that Enter takes."""
    health.without_markers([target])
    require_figures(target)
    if ability.entry == fight.game.default_attack and not source.marker:
        require_figures(source)
    play, strike = Play(fight, Table()), Strike(source, target, ability, edge)
    if ability.forms:
        form = form or policy.exactly_best(abilities.form_choice(play, strike, [target]))
        strike = strike._replace(ability=ability.forms[form])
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
    choices: dict[str, list[str]] = {}
    for key, option in sorted(found.choices):
        choices.setdefault(key, []).append(option)
    return Odds(
        strike.ability,
        hit=Fraction(hits, found.out_of),
        mean_damage=Fraction(sum(amount * ways for amount, ways in damage.items()), found.out_of),
        mean_healing=Fraction(healing, found.out_of),
        down=Fraction(downs, found.out_of),
        damage={amount: Fraction(ways, found.out_of) for amount, ways in sorted(damage.items())},
        form=form,
        choices=choices,
    )
