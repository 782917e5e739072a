import pytest

from tests.helpers import THREE


def test_a_foe_has_a_word_for_its_health_and_no_figures(game):
    fight = game(
        lines="add Ana party hp=9 init=1 note=cursed; add Orc hp=77 init=55 will=44 gear=Jack; start; damage Orc 39"
    )
    assert fight.seen["combatants"][0] == {
        **{"name": "Orc", "side": "foe", "health": "bloodied", "down": False, "conditions": []},
        **{"hp": None, "max_hp": None},
    }
    assert not any(secret in fight.seen_text for secret in ("77", "55", "44", "39", "38", "Jack", "cursed"))


def test_nothing_changes_while_a_hidden_one_acts_even_at_the_top_of_a_round(game):
    fight = game(lines=f"{THREE}; add Spy hp=5 init=30 hidden; start; next; next; next")
    before = fight.seen
    for line in ("next", "attack A", "2", "condition Spy invisible", "damage Spy 1", "undo", "delay; undo"):
        fight.play(line)
        assert fight.seen == before
    assert fight.turn == (2, "Spy")


def test_a_hidden_attackers_damage_shows_but_not_the_attacker(game):
    fight = game(lines=f"{THREE}; add Spy hp=5 init=30 hidden; start; attack A damage=3; 19")
    assert fight.seen["log"] == ["A takes 3"]


@pytest.mark.parametrize(
    ("with_secrets", "without"),
    [
        ("add Imp hidden; add Imp", "add Imp"),
        ("add Imp x3; hide i2", "add Imp x2"),
        ("add Imp x3; bench i1,i3", "add Imp"),
        ("add Imp x2; start; add Imp hidden; add Imp", "add Imp x2; start; add Imp"),
        ("add Imp x2; add Imp hidden; remove i3; start; add Imp", "add Imp x2; start; add Imp"),
    ],
)
def test_numbering_never_betrays_a_secret_copy(game, with_secrets, without):
    one, other = (game(lines="dice auto; " + each.replace("Imp", "Imp init=5")) for each in (with_secrets, without))
    assert one.seen == other.seen


def test_a_revealed_copy_takes_the_next_number_and_the_others_keep_theirs(game):
    fight = game(lines="add Imp x3 init=5; hide i1; start; reveal i1")
    assert [each["name"] for each in fight.seen["combatants"]] == ["Imp 3", "Imp 1", "Imp 2"]


def test_one_who_is_hidden_again_leaves_the_log_and_stays_out_when_removed(game):
    fight = game(lines=f"{THREE}; rename B Spy; start; damage Spy 1; hide Spy")
    assert "Spy" not in fight.seen_text
    fight.play("remove Spy")
    assert "Spy" not in fight.seen_text


def test_standing_beside_a_hidden_one_does_not_show_its_initiative(game):
    assert "77" not in game(lines=f"{THREE}; add Spy init=77 hidden; start; move A after Spy").seen_text


def test_who_is_next_skips_the_hidden_and_the_fallen(game):
    fight = game(lines=f"{THREE}; add D hp=1 init=1; hide B; start; damage C 20")
    assert (fight.seen["active"], fight.seen["next"]) == ("A", "D")
