"""Running a forecast on several cores, and putting odds and forecasts into words."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from rules import games
from rules.analysis import forecast
from rules.analysis.forecast import Tally
from rules.analysis.odds import Odds
from rules.model.abilities import Save
from rules.model.encounter import Fight
from rules.numbers import Number, percent
from tracker.record.documents import Document
from tracker.record.history import History
from tracker.record.ledger import Ledger

USUAL_FIGHTS = 2000
MOST_FIGHTS = 1_000_000
_BATCH = 100
_WORTH_A_POOL = 8000  # fights times combatants
_shared_fight: Fight


def tallies(ledger: Ledger, fights: int, seed: int, jobs: int | None = None) -> Iterator[Tally]:
    """The running total after each batch."""
    fight, total = ledger.fight, Tally()
    forecast.check(fight)
    batches = [range(start, min(fights, start + _BATCH)) for start in range(0, fights, _BATCH)]
    jobs = jobs or (_cores() if fights * len(fight.combatants) >= _WORTH_A_POOL else 1)
    if jobs == 1:
        for batch in batches:
            total.merge(forecast.simulate(fight, seed, batch))
            yield total
        return
    from concurrent.futures import ProcessPoolExecutor

    setup = (fight.game.key, fight.game.source, ledger.documents)
    pool = ProcessPoolExecutor(min(jobs, len(batches), 32), initializer=_load, initargs=setup)
    try:
        for tally in pool.map(_simulate, [seed] * len(batches), batches):
            total.merge(tally)
            yield total
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _load(key: str, source: str | None, saved: Document) -> None:
    import signal
    import threading

    global _shared_fight
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    game = games.of_fight(key, source)
    _shared_fight = Ledger(game, saved["state"], saved["combatants"], History()).fight


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers, so each watches for that."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _simulate(seed: int, batch: range) -> Tally:
    return forecast.simulate(_shared_fight, seed, batch)


def forecast_json(fight: Fight, tally: Tally, seed: int) -> dict[str, Any]:
    return {
        "fights": tally.fights,
        "party_wins": tally.win_chance,
        "margin": round(tally.margin, 5),
        "draws": tally.draws / tally.fights,
        "difficulty": tally.difficulty,
        "mean_rounds": _mean_rounds(tally),
        "rounds": {str(rounds): count for rounds, count in sorted(tally.rounds.items())},
        "down": _downs(fight, tally),
        "seed": seed,
        "assumes": forecast.ASSUMPTIONS,
    }


def _mean_rounds(tally: Tally) -> float:
    return sum(rounds * count for rounds, count in tally.rounds.items()) / tally.fights


def _downs(fight: Fight, tally: Tally) -> dict[str, float]:
    return {who.name: tally.downs[who.id] / tally.fights for who in fight.combatants if who.id in tally.downs}


def forecast_lines(fight: Fight, tally: Tally, bars: int = 12) -> list[str]:
    """The first line is the verdict."""
    wins = f"the party wins {tally.win_chance:.1%} ± {tally.margin:.1%} of {tally.fights:,} fights"
    draws = f", and {percent(tally.draws / tally.fights)} are draws" if tally.draws else ""
    rounds = {count: fights / tally.fights for count, fights in tally.rounds.items()}
    downs = " · ".join(f"{name} {percent(chance)}" for name, chance in _downs(fight, tally).items())
    return [
        f"{tally.difficulty.capitalize()}: {wins}{draws}",
        f"Goes down: {downs}",
        "",
        f"Rounds to go, this one included: {_mean_rounds(tally):.1f} on average",
        *histogram(rounds, bars),
    ]


def odds_line(odds: Odds) -> str:
    if odds.mean_healing:
        return f"mean healing {float(odds.mean_healing):.1f}"
    lands = "fails the save" if isinstance(odds.ability.check, Save) else "hit"
    return f"{lands} {percent(odds.hit)} · mean damage {float(odds.mean_damage):.1f} · drops {percent(odds.down)}"


def histogram(chances: Mapping[int, Number] | Mapping[int, float], bars: int, width: int = 40) -> list[str]:
    """At most so many bars, each for a run of values."""
    low, high = min(chances), max(chances)
    step = -(-(high - low + 1) // bars)
    sums: dict[int, float] = dict.fromkeys(range(low, high + 1, step), 0.0)
    for value, chance in chances.items():
        sums[value - (value - low) % step] += float(chance)
    labels = {start: f"{start}-{min(high, start + step - 1)}" if step > 1 else str(start) for start in sums}
    pad, tallest = max(map(len, labels.values())), max(sums.values()) or 1
    shares = {start: percent(1 if chance > 1 - 1e-9 else chance) for start, chance in sums.items()}
    return [
        f"  {labels[start]:>{pad}} {shares[start]:>4} {'█' * round(width * chance / tallest)}"
        for start, chance in sums.items()
    ]
