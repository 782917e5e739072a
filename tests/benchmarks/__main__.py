"""Times the real program beside a bare Textual app, and prints Markdown: python -m tests.benchmarks [GAME…]"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from rules.games import TITLES
from tests.benchmarks import fixtures
from tests.benchmarks.fixtures import name_of
from tests.terminal.pty_driver import Terminal, active, has, turnkeeper
from tracker.fight.controller import Controller
from tracker.storage.folder import Folder

FLOOR = """
from textual.app import App
from textual.widgets import Static
class Floor(App):
    BINDINGS = [("n", "next")]
    turn = 0
    def compose(self): yield Static("Turn 0;")
    def action_next(self):
        self.turn += 1
        self.query_one(Static).update(f"Turn {self.turn};")
Floor().run()
"""
SIZES = {"12 combatants, 200 actions": (12, 200), "200 combatants, 5,000 actions": (200, 5000)}
ROUNDS, PRESSES = 3, 5
FLOORS = {"key": "Bare app: a key", "launch": "Bare app: launch"}


def lacks(part):
    return lambda text: part not in text


def time_floor(note):
    with Terminal([sys.executable, "-c", FLOOR]) as floor:
        note(FLOORS["launch"], None, floor.launch(has("Turn 0;")))
        for turn in range(1, 2 * PRESSES):
            note(FLOORS["key"], None, floor.press("n", has(f"Turn {turn};")))


def time_keys(app, note):
    for turn in range(1, PRESSES + 1):
        note("Next turn", "key", app.press("n", active(name_of(turn))))
    for turn in reversed(range(PRESSES)):
        note("Undo", "key", app.press("u", active(name_of(turn))))
    for amount in range(1, PRESSES + 1):
        app.press("d", has(" : damage"))
        note(
            "A typed key, with its preview",
            "key",
            app.press(str(amount), has(f"now {24 - amount}/24", f" : damage {amount}")),
        )
        note("Damage", "key", app.press("\r", lacks(" : damage")))
        app.press("u", has("Undid"))
    for target in range(1, PRESSES + 1):
        app.press(f"a{name_of(target)[:-1]}", has(" : attack"))
        note("The preview's odds (after the paint)", None, app.press(name_of(target)[-1], has("mean damage")))
        note("An attack, to its prompt", "key", app.press("\r", has(" back ")))
        app.press("\x1bj", lacks(" back "))
        app.press(f"+Beast of {target}9", has(f" : add Beast of {target}9"))
        note("Completion, of 5,000 names", "key", app.press("\t\t", has(f" : add Beast of {target}90")))
        app.press("\x1bk", lacks(" : add"))
    for _ in range(PRESSES):
        note("Picking an ability, to its targets", "key", app.press("1", has("on whom?")))
        app.press("\x03", lacks("on whom?"))


def time_screen(folder, roster, note):
    with Terminal(turnkeeper(folder.path, "open", "bench")) as app:
        note("Launch into the fight", "launch", app.launch(active(name_of(0))))
        time_keys(app, note)
        note("Peak memory, MB", None, app.peak_mb())
        note("Armor advice (after the paint)", None, app.press("e", has("Damage a round is")))
        app.press("\x03", lacks("Gear for"))
        app.press(f":import {roster}", has(roster.name))
        note("Import, of as many rows as combatants", None, app.press("\r", has("Imported")))
        app.press("u", has("Undid"))
        note("Forecast, to its first figures", None, app.press("F", has("the party wins")))
        note("Leaving it while it runs", "key", app.press("q", lacks("Assumed")))
    with Terminal(turnkeeper(folder.path)) as app:
        note("Launch into a list of 500 fights", "launch", app.launch(has("Old fight")))


def time_watch(folder, note):
    with (
        Terminal(turnkeeper(folder.path, "watch", "bench")) as tv,
        closing(Controller(folder, folder.find("bench"))) as gm,
    ):
        tv.launch(active(name_of(0)))
        waits = []
        for number, (line, turn) in enumerate([("next", 1), ("undo", 0)] * PRESSES):
            time.sleep(number / 100)  # so that changes fall all over its polling interval
            waits.append(tv.follow(partial(gm.submit, line), active(name_of(turn))))
    note("`watch` follows, at worst", None, max(waits))


def time_commands(folder, roster, forecast_sizes, note):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def run(label, *words, lines=""):
        start = time.perf_counter()
        subprocess.run(
            turnkeeper(folder.path, *words), input=lines, text=True, check=True, capture_output=True, env=env
        )
        if label:
            note(label, "launch", 1000 * (time.perf_counter() - start))

    run("`run`: next, damage, attack, undo", "run", "bench", lines="next\ndamage 3\nattack foeaa\ncancel\nundo\nundo")
    run("`show --json`", "show", "bench", "--json")
    run("`list`, of 500 fights", "list")
    run("`odds`", "odds", "bench", name_of(0), name_of(2))
    run("`simulate`, 200 fights", "simulate", "bench", "--fights", 200, "--seed", 1)
    for combatants in forecast_sizes:
        run(f"`simulate`, 3,000 fights of {combatants}", "simulate", f"of {combatants}", "--fights", 3000, "--seed", 1)
    run("`import`", "import", roster, "--into", "bench")
    run("", "run", "bench", lines="undo")


def measure(system, combatants, actions):
    """By row: the floor that it is compared to, and its times."""
    rows = defaultdict(list)
    with tempfile.TemporaryDirectory() as directory:
        folder = Folder(Path(directory))
        fixtures.fill_folder(folder, system, 497)
        for size in 10, 40:
            fixtures.make_fight(folder, system, size, 0, f"of {size}")
        fixtures.fill_library(folder, system, 5000)
        fixtures.make_fight(folder, system, combatants, actions)
        roster = fixtures.write_roster(folder.path / "roster.csv", combatants)

        def note(label, floor, value):
            rows[label, floor].append(value)

        for _ in range(ROUNDS):
            time_floor(note)
            time_screen(folder, roster, note)
            time_watch(folder, note)
            time_commands(folder, roster, (10, 40) if combatants < 40 else (), note)
    medians = {key: median(values) for key, values in rows.items()}
    return {
        label: (f"{value:.1f}" if value < 20 else f"{value:,.0f}")
        + (f" ({value / medians[FLOORS[floor], None]:.1f}×)" if floor else "")
        for (label, floor), value in medians.items()
    }


if __name__ == "__main__":
    sys.setswitchinterval(0.0002)  # lets the pty reader stamp output promptly
    systems = sys.argv[1:] or list(TITLES)
    for title, size in SIZES.items():
        columns = [measure(system, *size) for system in systems]
        print(f"\n| {title} | {' | '.join(systems)} |\n|---|{'--:|' * len(systems)}")
        for label in columns[0]:
            print(f"| {label} | {' | '.join(column[label] for column in columns)} |", flush=True)
