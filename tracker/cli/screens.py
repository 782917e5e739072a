"""The subcommands that take over the terminal."""

import sys
from argparse import Namespace

from rules.errors import Refusal
from tracker.fight.controller import Controller
from tracker.storage.folder import Folder
from tracker.ui.app import Turnkeeper, list_of_fights
from tracker.ui.screens.fight import FightScreen


def fights(folder: Folder, options: Namespace) -> int:
    app = Turnkeeper(folder)
    app.shell.push(list_of_fights(app.shell))
    return _run(app)


def open_fight(folder: Folder, options: Namespace) -> int:
    app = Turnkeeper(folder)
    app.shell.push(FightScreen(app.shell, Controller(folder, folder.find(options.fight))))
    return _run(app)


def watch(folder: Folder, options: Namespace) -> int:
    from tracker.fight.following import Follower
    from tracker.ui.screens.watch import WatchScreen

    app = Turnkeeper(folder)
    app.shell.push(WatchScreen(app.shell, Follower(folder, options.fight)))
    return _run(app)


def _run(app: Turnkeeper) -> int:
    try:
        if not sys.stdin.isatty():
            raise Refusal("The screen needs a terminal; in a script, use turnkeeper run or show.")
        app.run()
    finally:
        app.shell.close_all()
    return app.return_code or 0
