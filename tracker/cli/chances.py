"""`odds` and `simulate`."""

import random
import sys
import textwrap
from argparse import Namespace

from rules.analysis import forecast
from rules.analysis.odds import odds as work_out
from rules.errors import Refusal, listed
from rules.model.encounter import Combatant
from rules.model.profile import profile
from rules.numbers import percent
from tracker.cli.output import print_json
from tracker.fight import forecasting
from tracker.language.lookup import Scope, pick
from tracker.language.words import Word
from tracker.storage.folder import Folder
from tracker.storage.library import Library
from tracker.views import describing


def odds(folder: Folder, options: Namespace) -> None:
    fight = folder.read(folder.find(options.fight)).ledger.fight
    scope = Scope(fight, Library(folder.path, fight.game), folder)
    attacker, target = _one(scope, options.attacker), _one(scope, options.target)
    sheet = profile(fight.game, attacker.sheet)
    attacks = {each.name: each for each in sheet.abilities}
    name = pick(options.attack, attacks, f"an attack of {attacker.name}'s")[0] if options.attack else sheet.default.name
    found = work_out(fight, attacker, target, attacks[name])
    if options.json:
        exact = {key: str(getattr(found, key)) for key in ("hit", "mean_damage", "down")}
        print_json(exact | {"damage": {str(amount): str(chance) for amount, chance in found.damage.items()}})
        return
    print(f"{attacker.name} attacks {target.name} with {describing.ability(fight.game, found.ability.entry)}")
    print(f"Hit          {percent(found.hit):>5}  {found.hit}")
    print(f"Mean damage  {float(found.mean_damage):5.1f}  {found.mean_damage}")
    print(f"Drops        {percent(found.down):>5}  {found.down}")
    print("Any reaction or choice is made for the best result.")
    print(f"\nNo damage {percent(found.damage.get(0, 0))}")
    if dealt := {amount: chance for amount, chance in found.damage.items() if amount}:
        print("\n".join(forecasting.histogram(dealt, bars=20)))


def _one(scope: Scope, name: str) -> Combatant:
    found, _ = scope.who([Word(name, 0)])
    if len(found) > 1:
        raise Refusal(f"Odds are for one attacker and one target; name {listed(who.name for who in found)}.")
    return found[0]


def simulate(folder: Folder, options: Namespace) -> None:
    fights = forecasting.USUAL_FIGHTS if options.fights is None else options.fights
    if not 1 <= fights <= forecasting.MOST_FIGHTS or (options.jobs is not None and options.jobs < 1):
        raise Refusal(f"--fights takes 1 to {forecasting.MOST_FIGHTS:,}, and --jobs 1 or more.")
    seed = random.randrange(10**6) if options.seed is None else options.seed
    if abs(seed) >= 2**63:
        raise Refusal("That seed is too large; give one of at most 18 digits.")
    ledger = folder.read(folder.find(options.fight)).ledger
    for tally in forecasting.tallies(ledger, fights, seed, options.jobs):
        if sys.stderr.isatty():
            progress = f"{tally.fights:,} of {fights:,} fights; Ctrl+C stops" if tally.fights < fights else ""
            print(f"\r{progress:50}\r", end="", file=sys.stderr)
    if options.json:
        print_json(forecasting.forecast_json(ledger.fight, tally, seed))
    else:
        print(
            "\n".join([*forecasting.forecast_lines(ledger.fight, tally), "", *textwrap.wrap(forecast.ASSUMPTIONS, 79)])
        )
