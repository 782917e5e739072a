"""The starter files, against figures from icepool. `scenarios/starters.fight` plays them."""

import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from icepool import Die, d, d6, d8, d12, d20
from icepool import map as together

from rules.games import starters
from rules.games.starters import STARTERS, starter_source


def chances(die):
    return {amount: Fraction(ways, die.denominator()) for amount, ways in die.items() if ways}


def sixes(number):
    return number @ Die([0, 0, 0, 0, 0, 1])


def test_each_file_is_listed_under_its_own_name():
    found = {
        path.stem: tomllib.loads(path.read_text(encoding="utf-8"))["name"]
        for path in Path(starters.__file__).parent.glob("*.toml")
    }
    assert found == STARTERS


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_is_listed_printed_and_played_from_its_copy(cli, folder, tmp_path, name):
    assert cli("systems").index("5e") < cli("systems").index(name)
    printed = cli("systems", name)
    assert "only the core of combat" in printed
    (tmp_path / "mine.toml").write_text(printed, encoding="utf-8")
    assert f"{STARTERS[name]} is sound." in cli("systems", tmp_path / "mine.toml")
    cli("new", "Ford", "--system", STARTERS[name].upper(), "--sample")
    assert folder.read(folder.find("Ford")).ledger.fight.game.source == printed == starter_source(name)


def test_an_unknown_game_is_answered_with_the_starters_too(cli):
    assert "year-zero" in cli("new", "Ford", "--system", "chess", status=1)


@pytest.mark.parametrize(
    ("lines", "bonus", "ac", "hardness", "edge"),
    [
        ("", 9, 17, 0, 0),
        ("set Val raised=1", 9, 19, 5, 0),
        ("set Orc strikes=1; set Val frightened=2", 4, 15, 0, 0),
        ("set Orc strikes=3 frightened=1", -2, 17, 0, -1),
        ("condition Val off guard; condition Orc prone", 7, 15, 0, 1),
    ],
)
def test_pathfinder(game, lines, bonus, ac, hardness, edge):
    fight = game(
        "pathfinder",
        "add Orc hp=30 init=9 attack=Axe bonus=9 damage=1d12+3; "
        f"add Val party hp=20 init=5 proficiency=2 dex=3 shield_block gear=Breastplate,Steel Shield; start; {lines}",
    )

    def strike(face, harm):
        margin = face + bonus - ac
        degree = 3 if margin >= 10 else 2 if margin >= 0 else 1 if margin > -10 else 0
        degree = min(3, degree + {1: -1, 20: 1}.get(face, 0))
        return max(0, harm * (degree - 1) - hardness) if degree >= 2 else 0

    expected = together(strike, {0: d20, 1: d20.highest(2), -1: d20.lowest(2)}[edge], d12 + 3)
    found = fight.odds("Orc", "Val", edge)
    assert found.damage == chances(expected)
    assert found.down == expected.probability(">=", 20)


@pytest.mark.parametrize(("edge", "die"), [(0, d8), (1, d12), (-1, d(4))])
@pytest.mark.parametrize(("gear", "armor", "strength"), [("Helmet", 1, 10), ("Plate,Shield", 3, 2), ("Shield", 1, 25)])
def test_cairn(game, edge, die, gear, armor, strength):
    fight = game("cairn", f"add Wolf hp=6 attack=Bite damage=d8; add Moss party hp=3 str={strength} gear={gear}")

    def falls(harm, save):
        left = strength - (harm - armor - 3)
        return left < strength and (left <= 0 or not (save == 1 or save <= min(left, 19)))

    found = fight.odds("Wolf", "Moss", edge)
    assert (found.hit, found.down) == (1, together(falls, die, d20).probability(True))


@pytest.mark.parametrize(
    ("lines", "pool", "block"),
    [("", 7, 4), ("spend Runa actions", 7, 0), ("weapon Raider Axe bonus=2 damage=2 ranged", 6, 0)],
)
def test_year_zero(game, lines, pool, block):
    fight = game(
        "year-zero",
        "add Raider hp=4 init=1 melee=2 marksmanship=1 attack=Axe bonus=2 damage=2; "
        f"add Runa party hp=3 init=2 melee=1 gear=Medium Armor; start; {lines}",
    )
    left = sixes(pool) - sixes(block)
    expected = together(lambda left, saved: max(0, 1 + left - saved) if left > 0 else 0, left, sixes(4))
    found = fight.odds("Raider", "Runa")
    assert (found.hit, found.down) == (left.probability(">", 0), expected.probability(">=", 3))
    assert found.damage == chances(expected)


def test_a_year_zero_character_pushes_a_roll_without_a_six(game):
    fight = game("year-zero", "add Eskil party hp=4 attack=Bow damage=1 ranged; add Boar hp=5")

    def pushed(*faces):
        return faces.count(6) or sixes(3 - faces.count(1))

    assert fight.odds("Eskil", "Boar").damage == chances(together(pushed, d6, d6, d6))
