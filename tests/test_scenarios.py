"""Whole fights from `scenarios/`.

`#! GAME TITLE` starts one, `#reload` reopens it, and `#= Ana.hp = 12; refused` says what holds after the line above.
"""

import json
import re
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "scenarios"
SCENARIOS = [
    pytest.param(head.split()[0], body.splitlines(), id=head)
    for path in sorted(FOLDER.glob("*.fight"))
    for head, _, body in (each.partition("\n") for each in path.read_text(encoding="utf-8").split("#! ")[1:])
]


@pytest.mark.parametrize(("system", "lines"), SCENARIOS)
def test_scenario(game, system, lines):
    fight = game(FOLDER / system if system.endswith(".toml") else system)
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if line == "#reload":
            fight.reopen()
        elif line.startswith("#="):
            for check in set(map(str.strip, line[2:].split(";"))) - {"refused"}:
                path, test, wanted = re.split(" (=|has|lacks) ", check, maxsplit=1)
                name, _, key = path.rpartition(".")
                found = fight[name][key] if name else {**fight.state, "order": fight.order, "asks": fight.asks}[key]
                if test == "=":
                    assert found == json.loads(wanted), check
                else:
                    assert (json.loads(wanted) in found) == (test == "has"), check
        elif line:
            (fight.refused if following.startswith("#= refused") else fight.play)(line)
