"""The files in `tests/saves/` are as a release wrote them. They are never regenerated: new formats are added."""

import json
import shutil
from pathlib import Path

import pytest

from tests.helpers import GAMES
from tracker.controller import Controller
from tracker.state import state

SAVES = Path(__file__).parents[1] / "saves"
FORMATS = sorted(SAVES.glob("format-*"))


def contains(found, expected):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        return all(contains(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(contains, found, expected))
    return found == expected


@pytest.mark.parametrize("frozen", FORMATS, ids=lambda path: path.name)
@pytest.mark.parametrize("system", GAMES)
def test_a_released_save_opens_whole_with_its_prompt_and_history(folder, frozen, system):
    shutil.copytree(frozen, folder.path)
    expected = json.loads((frozen / "expected" / f"{system}.json").read_text(encoding="utf-8"))
    controller = Controller(folder, folder.find(system))
    assert not controller.notice
    assert contains(state(controller.fight, controller.question), expected)
    history = controller.ledger.history
    assert [line.text for line in history.log_newest_first()][-1].startswith(("Ana", "Ilse", "Iron Helm", "Mira"))
    controller.submit("cancel")
    position = history.position
    for line in ["redo", *["undo"] * (position + 1)]:
        controller.submit(line)
    assert not controller.fight.combatants
    for _ in range(position):
        controller.submit("redo")
    assert contains(state(controller.fight, None)["combatants"], expected["combatants"])
    controller.close()


@pytest.mark.parametrize("frozen", FORMATS, ids=lambda path: path.name)
def test_a_released_library_opens_whole(folder, game, frozen):
    shutil.copytree(frozen, folder.path)
    fight = game(lines="add Ana; add Bo hp=1; equip Bo Sunplate attuned")
    assert (fight["Ana"]["hp"], fight["Ana"]["attacks"][0]["name"], fight["Bo"]["fortitude"]) == (24, "Sword", 18)
