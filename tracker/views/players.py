"""All that the players may see. It is built from an allow-list, and both `watch` and `show --players` use it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from rules.combat import turns
from rules.model import figures
from rules.model.encounter import Combatant, Fight
from tracker.record.ledger import Ledger
from tracker.views.state import public_figures

LOG_LINES = 40
_HEALTH_WORDS = ((0.5, "hurt"), (0.25, "bloodied"), (0, "near death"))


def view(ledger: Ledger) -> dict[str, Any]:
    fight = ledger.fight
    visible = [who for who in fight.combatants if not who.secret]
    active = next((who for who in visible if who.id == fight.seen_active), None)
    following = _next_up(fight, visible)
    return {
        "system": fight.game.key,
        "round": fight.seen_round,
        "active": active and active.alias,
        "next": following and following.alias,
        "question": None,
        "combatants": [_combatant(fight, who) for who in visible],
        "log": list(islice(_told(ledger), LOG_LINES))[::-1],
    }


def _told(ledger: Ledger) -> Iterator[str]:
    """Newest first. Hiding someone takes all that was told of them out for good, so no later name can be tied to it."""
    unseen = {str(who.id) for who in ledger.fight.combatants if who.secret}
    for action in ledger.history.newest_first():
        for path, _, after in action.changes:
            if after is True and path[::2] in (("combatants", "hidden"), ("combatants", "benched")):
                unseen.add(str(path[1]))
        for line in reversed(action.log):
            if line.players and unseen.isdisjoint(map(str, line.about)):
                yield line.players


def stage(seen: dict[str, Any]) -> str:
    return f"Round {seen['round']}" if seen["round"] else "Getting ready"


def _next_up(fight: Fight, visible: list[Combatant]) -> Combatant | None:
    if not fight.seen_round:
        return None
    able = list(filter(turns.takes_turns, visible))
    waiting = (who for who in able if who.acted < fight.seen_round and not (who.surprised and fight.seen_round == 1))
    return next(waiting, able[0] if able else None)


def _combatant(fight: Fight, who: Combatant) -> dict[str, Any]:
    seen = {
        "name": who.alias,
        "side": who.side,
        "health": _health(fight, who),
        "down": who.down,
        "conditions": figures.condition_names(fight, who),
    }
    return seen | (public_figures(fight, who) if who.side == "party" else dict.fromkeys(("hp", "max_hp")))


def _health(fight: Fight, who: Combatant) -> str:
    most = figures.max_hp(fight, who)
    if who.marker:
        return ""
    if who.hp is None or most is None:
        return "hurt" if who.taken else "unhurt"
    if who.hp >= most:
        return "unhurt"
    return next((word for share, word in _HEALTH_WORDS if who.hp > most * share), "down")
