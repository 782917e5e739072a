"""`systems` and `settings`."""

import sys
from argparse import Namespace

from rules.errors import listed
from rules.systems import TITLES, built_in
from rules.text import counted, printable
from tracker.controller import sample_fight
from tracker.games import find_game
from tracker.settings import FILE_NAME, TEMPLATE, load_settings
from tracker.storage.folder import Folder


def systems(folder: Folder, options: Namespace) -> None:
    if options.template:
        source = str(built_in("d20").source)
        print(source.replace('name = "d20"', 'name = "My game"').replace('title = "Generic d20"\n', ""), end="")
    elif options.file:
        system = find_game(options.file)
        if system.sample:
            sample_fight(folder, "check", system)
        print(f"{system.title} is sound.")
        stats = [each.name for each in system.own_stats]
        for title, names in ("Stats", stats), ("Defenses", system.defense_by_name), ("Pools", system.pool_by_tally):
            print(f"{title}: {listed(names, 'and', 200) or 'none'}")
        print(f"Gear: {counted(len(system.catalogue), 'item')} for {listed(system.slots, 'and')}")
    else:
        print("\n".join(f"{key:8} {title}" for key, title in TITLES.items()))
        print("\nFor a game of your own, start with: turnkeeper systems --template > my-game.toml")


def settings(folder: Folder, options: Namespace) -> None:
    path = folder.path / FILE_NAME
    if not path.exists():
        folder.path.mkdir(parents=True, exist_ok=True)
        path.write_text(TEMPLATE, encoding="utf-8")
    print(path)
    from tracker.ui.keymap import Keymap
    from tracker.ui.stylesheet import theme_named

    chosen = load_settings(folder.path)
    Keymap(chosen.keys)  # each of these refuses what it cannot use
    theme_named(chosen.theme)
    for game in chosen.rules:
        if game.lower() in TITLES:
            chosen.house_rules(built_in(game.lower()))
        else:
            print(printable(f"[rules.{game}] is for no built-in game, so only for one of your own."), file=sys.stderr)
