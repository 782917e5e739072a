"""Each burst is one write to a real pty, so its keys arrive before any list has been painted for them."""

import pytest

from tests.benchmarks.fixtures import fill_library
from tests.helpers import THREE
from tests.terminal.pty_driver import Terminal, has, turnkeeper

UP, DOWN, RIGHT, LEFT, PAGE_DOWN = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[6~"
CLEAR, BACK, PALETTE, UNDO, TO_FIGHT = "\x15", "\x03", "\x10", "\x1a", "\x06"


@pytest.fixture(params=[(80, 24), (140, 45)])
def typed_ahead(request, folder):
    def run(keys, *words, fight="Ford"):
        """Returns the fight's steps."""
        with Terminal(turnkeeper(folder.path, *words), *request.param) as terminal:
            terminal.launch(has("Ford"))
            terminal.press(f"{keys}:roll 1\r", has("Rolled 1"))
        assert not (folder.path / "errors.log").exists()
        return [step.line for step in folder.read(folder.find(fight)).ledger.history.newest_first()][:0:-1]

    return run


def test_a_fight_is_built_from_the_bestiary_and_a_library_of_5000(game, folder, typed_ahead):
    fill_library(folder, "5e", 5000)
    game("5e", "add Ana party hp=30", name="Ford").controller.close()
    keys = f"Lgoblin{RIGHT * 3}{LEFT}{DOWN}{RIGHT}{CLEAR}of 49{PAGE_DOWN}{UP}{RIGHT}{CLEAR}troll{RIGHT}{UNDO}"
    keys += f"{TO_FIGHT}{UP}{LEFT}{CLEAR}ogrx\x7fe\rx2\r"
    steps = [each.replace('"', "") for each in typed_ahead(keys, "open", "Ford")[-8:]]
    assert steps == [
        *["add Goblin"] * 3,
        "remove Goblin 3",
        "add Hobgoblin",
        "add Beast of 4907",
        "remove Hobgoblin",
        "add Ogre x2",
    ]


def test_help_the_forecast_and_the_palette_pass_each_key_on(game, typed_ahead):
    game(lines=f"{THREE}; start", name="Ford").controller.close()
    keys = f"?j /quit\rqFq{PALETTE}nex\r{PALETTE}heal{DOWN}{UP}\r2\r{PALETTE}zzz\r{BACK}d3\r"
    assert typed_ahead(keys * 3, "open", "Ford")[-9:] == ["next", "heal 2", "damage 3"] * 3


def test_the_list_of_fights_copies_renames_deletes_and_opens(game, folder, typed_ahead):
    game(lines=THREE, name="Ford").controller.close()
    keys = f"c{CLEAR}Quarry\rc\rr{CLEAR}Den\rjdyLwolf{BACK}\rd4\r"
    assert typed_ahead(keys, fight="Den")[-1] == "damage 4"
    assert sorted(each.name for each in folder.recent()) == ["Den", "Ford"]
