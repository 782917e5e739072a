"""Action Points, which are used, spent or burnt, and come back accordingly."""

from functools import partial

from rules.combat import pools
from rules.engine.play import Play
from rules.model.encounter import Combatant
from rules.model.game import GameCommand, Pool

USED, SPENT, BURNT = "ap_used", "ap_spent", "ap_burnt"
POOL = Pool("ap", "AP", "never", (USED, SPENT, BURNT))
COST_BY_TIER = {"basic": {}, "advanced": {USED: 1}, "major": {SPENT: 1}, "supreme": {BURNT: 1}}


def _recover(play: Play, who: Combatant) -> None:
    pools.refund(play, who, USED, 1)


def _regain(tallies: tuple[str, ...], occasion: str, play: Play, who: Combatant) -> None:
    pools.clear(who, tallies)
    play.tell("note", "{0} has {1} ap ready after {2}", who, pools.ready(play.fight, who, "ap"), occasion)


COMMANDS = (
    GameCommand("recover", "Return one used Action Point", _recover),
    GameCommand("rest", "Return used and spent Action Points", partial(_regain, (USED, SPENT), "resting")),
    GameCommand("upkeep", "Return all Action Points, burnt ones too", partial(_regain, POOL.tallies, "Upkeep")),
)
