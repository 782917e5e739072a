"""What a combatant does with a turn, in forecasts and in advice."""

from collections.abc import Sequence

from rules.analysis import policy
from rules.combat import abilities, actions
from rules.engine.moments import Strike
from rules.engine.play import Future, Play
from rules.model.abilities import Ability
from rules.model.encounter import Combatant, Fight
from rules.model.profile import profile


def attacks_of(fight: Fight, who: Combatant) -> list[Ability]:
    """Every form of every ability that is aimed at others."""
    known = profile(fight.game, who.sheet).abilities
    return [form for each in known if each.damage or each.is_attack for form in each.forms.values() or [each]]


def strongest(play: Play, who: Combatant, target: Combatant, attacks: Sequence[Ability]) -> Ability | None:
    """Of those that can be used now, the one with the highest mean damage against the target."""
    usable = [each for each in attacks if not actions.obstacle(play.fight, who, each)]
    if len(usable) < 2:
        return usable[0] if usable else None

    def mean_damage(ability: Ability) -> float:
        dealt = policy.outlook(play, Future(abilities.on_one, Strike(who, target, ability))).dealt
        return float(sum(amounts.mean for amounts in dealt.values()))

    return max(usable, key=mean_damage)
