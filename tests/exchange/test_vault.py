import json

import pytest

from tests.exchange.test_stat_blocks import NOTES, PLUGIN, PRINTED, TRACKER
from tracker.exchange import vault


@pytest.fixture
def notes(tmp_path):
    files = {
        ".obsidian/plugins/obsidian-5e-statblocks/data.json": json.dumps({"monsters": [["a", PLUGIN | {"hp": 99}]]}),
        ".obsidian/plugins/initiative-tracker/data.json": json.dumps(TRACKER),
        ".trash/Old.md": PRINTED["wrapped"].replace("Mud Pup", "Old"),
        "Beasts/Alpha.md": "```statblock\nextends: Mud Pup\nname: Alpha\nhp: 30\n```",
        "Beasts/Bad.md": "```statblock\nname: [\n```",
        "Beasts/Lost.md": "```statblock\nmonster: Nothing Known\nname: Lost\n```",
        "Beasts/Mud Pup.md": NOTES["front matter"],
        "Den.md": "`encounter: 2: Mud Pup`",
        "Lore.md": "Once upon a time.",
        "Ogre.md": "```statblock\nmonster: Ogre\n```",
        "cut.json": "{",
        "map.png": "",
    }
    for name, text in files.items():
        path = tmp_path / "vault" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return tmp_path / "vault"


def test_a_vault_is_kept_in_one_change_and_the_rest_is_reported(cli, game, notes):
    report = cli("import", notes)
    assert "Kept 3 sheets in the library of Fifth edition" in report
    for words in (
        "(with stat blocks that cannot be read): Beasts/Bad.md (line",
        "(starts from a creature that is not here): Beasts/Lost.md",
        "(only encounters, which are imported into a fight): Den.md",
        "(no stat block): Lore.md",
        "(only names a creature): Ogre.md",
        "(cannot be read): cut.json",
        "(not a note, JSON or XML): map.png",
    ):
        assert words in report
    fight = game("5e", "add Mud Pup; add Alpha; add Ana")
    assert [(fight[name]["hp"], fight[name]["ac"]) for name in ("Mud Pup", "Alpha", "Ana")] == [
        (7, 12),
        (30, 12),
        (20, 16),
    ]
    assert len(fight.controller.library.revisions()) == 1


def test_progress_shows_on_a_terminal(cli, notes, monkeypatch, capsys):
    shown = []
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("rich.progress.Progress.update", lambda _, task, **figures: shown.append(figures))
    cli("import", notes)
    assert {"completed": 10, "total": 10} in shown


@pytest.mark.parametrize("limit", ["MOST_FILES", "MOST_BYTES", "MOST_ROWS"])
def test_a_folder_beyond_a_limit_is_refused(cli, notes, monkeypatch, limit):
    monkeypatch.setattr(vault, limit, 2)
    assert "import its folders one at a time" in cli("import", notes, status=1)


def test_a_folder_without_stat_blocks_or_for_a_fight_is_refused(cli, game, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "no stat block" in cli("import", tmp_path / "empty", status=1)
    assert "goes to the library" in game("5e").refused(f'import "{tmp_path / "empty"}"')
