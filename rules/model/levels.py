"""How much is left on a combatant's tracks, and paying from them."""

from collections.abc import Container

from rules.model.encounter import Combatant
from rules.model.game import Game
from rules.model.profile import profile
from rules.model.tracks import Amount, Cost, Track, added_to, amount_of, tidy


def ready(who: Combatant, track: Track) -> Amount:
    """How much more can be spent."""
    if track.name == "reactions" and who.surprised:
        return 0
    return max(0, tidy(track.size - track.used(who.spent)))


def level(who: Combatant, track: Track) -> Amount:
    """What the track shows."""
    return track.used(who.spent) if track.rises else ready(who, track)


def levels(game: Game, who: Combatant) -> dict[str, Amount]:
    """Each track's, and each tally that has a name of its own."""
    found = {}
    for track in profile(game, who.sheet).tracks:
        found[track.name] = level(who, track)
        found |= {tally: who.spent.get(tally, 0) for tally in track.tallies if tally != track.name}
    return found


def shortfall(game: Game, who: Combatant, cost: Cost) -> str | None:
    """Why the cost cannot be paid, to follow a name."""
    tracks = profile(game, who.sheet).track_by_name
    for name in cost:
        track = tracks[name]
        needed = sum(amount for other, amount in cost.items() if tracks[other] is track)
        if (left := ready(who, track)) < needed:
            title = profile(game, who.sheet).title(track.name)
            return f"needs {amount_of(needed, title)} and has only {left}" if left else f"has no {title} left"
    return None


def pay(game: Game, who: Combatant, cost: Cost) -> None:
    """As much of the cost as is there."""
    for name, amount in cost.items():
        track = profile(game, who.sheet).track_by_name[name]
        who.spent = added_to(who.spent, track.tally(name), min(amount, ready(who, track)))


def clear(who: Combatant, tallies: Container[str]) -> None:
    for tally in who.spent:
        if tally in tallies:
            who.spent = {name: amount for name, amount in who.spent.items() if name not in tallies}
            return


def refill(game: Game, who: Combatant, *times: str) -> None:
    """Fills the tracks that refill at one of these times."""
    if who.spent:
        refills = profile(game, who.sheet).refills
        for time in times:
            clear(who, refills.get(time, ()))
