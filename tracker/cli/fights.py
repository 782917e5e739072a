"""`new`, `show`, `list` and `restore`."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len

from rules.combat import conditions, pools
from rules.model import figures
from rules.model.encounter import Combatant, Fight
from tracker.cli.output import print_json
from tracker.fight.controller import sample_fight
from tracker.fight.session import Session
from tracker.language.replies import ask
from tracker.storage import recovery
from tracker.storage.folder import Folder
from tracker.storage.games import find_game
from tracker.views import players
from tracker.views.state import state


def new(folder: Folder, options: Namespace) -> None:
    game = find_game(options.system)
    saved = sample_fight(folder, options.fight, game) if options.sample else folder.new(options.fight, game)
    folder.create(saved)
    print(f'Created "{saved.name}" ({game.title}) in {folder.path}')


def show(folder: Folder, options: Namespace) -> None:
    saved = folder.read(folder.find(options.fight))
    if options.players:
        seen = players.view(saved.ledger)
        print_json(seen) if options.json else _print_for_players(seen)
        return
    session = Session(saved, folder)
    fight, question = session.fight, session.question
    if options.json:
        print_json(state(fight, question))
        return
    print(f"{saved.name} · {fight.game.title} · {fight.stage}")
    heads = fight.game.column_heads
    _print_table([["", "Init", "Name", "HP", *heads, "Status"], *(_row(fight, who) for who in fight.combatants)])
    if question:
        print(f"? {ask(question)}")


def _row(fight: Fight, who: Combatant) -> list[str]:
    game = fight.game
    numbers = [
        figures.hp_text(fight, who),
        *(figures.defense_text(fight, who, each.name) for each in game.defenses),
        *(str(pools.ready(fight, who, each.name)) for each in game.pools),
    ]
    start = ["▶" * (who.id == fight.active), "" if who.initiative is None else str(who.initiative), who.name]
    status = ["party"] * (who.side == "party") + conditions.status(fight, who)
    return [*start, *([""] * len(numbers) if who.marker else numbers), ", ".join(status)]


def _print_for_players(seen: dict[str, Any]) -> None:
    print(players.stage(seen) + (f" · next: {seen['next']}" if seen["next"] else ""))
    rows = []
    for who in seen["combatants"]:
        health = who["health"] if who["hp"] is None else f"{who['hp']}/{who['max_hp']}"
        rows.append(["▶" * (who["name"] == seen["active"]), who["name"], health, ", ".join(who["conditions"])])
    _print_table(rows)
    print("\n".join(["", *seen["log"][-10:]]))


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(
            "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        )


def list_fights(folder: Folder, options: Namespace) -> None:
    summaries = [folder.summary(path) for path in folder.files()]
    if options.json:
        keys = ("name", "system", "round", "combatants", "asking", "fault")
        print_json([{key: getattr(each, key) for key in keys} | {"file": str(each.path)} for each in summaries])
    elif summaries:
        _print_table([[each.name, each.game, each.progress] for each in summaries])
    else:
        print(f"There are no fights in {folder.path}")


def restore(folder: Folder, options: Namespace) -> None:
    if not options.list:
        print(recovery.restore(folder, options.fight, options.copy))
    others = recovery.copies_of(folder, options.fight)
    if others:
        print("Copies that --copy N brings back, the newest first:")
        _print_table(
            [[str(n), recovery.origin(each), folder.summary(each).progress] for n, each in enumerate(others, 1)]
        )
    elif options.list:
        print("There are no other copies.")
