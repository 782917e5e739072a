import pytest

RATIOS = {"Helm": 3, "Torso": 4, "Culso": 2, "Boots": 1, "Cowl": 0, "Gloves": 0, "Cloak": 0}
WEIGHTS = {"Thin": (1, 0), "Light": (2, 0), "Thick": (3, 1), "Medium": (4, 2), "Heavy": (5, 3), "Tank": (6, 4)}
DUEL = "add Ana hp=30 init=1 party; add Orc hp=9 init=9 damage=1; start"


@pytest.mark.parametrize("weight", WEIGHTS)
def test_each_ready_made_piece_gives_its_share(game, weight):
    fight, (multiplier, penalty) = game("markhor", "add Ana hp=9 trained; add Bo hp=9"), WEIGHTS[weight]
    for slot, ratio in RATIOS.items():
        fight.play(f"set Ana gear={weight} {slot}")
        assert (fight["Ana"]["block"], fight["Ana"]["dodge"]) == ((40 + multiplier * ratio) / 10, 4 - penalty)
        if weight in ("Heavy", "Tank"):
            assert "trained=yes" in fight.refused(f"equip Bo {weight} {slot}")


@pytest.mark.parametrize(
    ("rate", "rolls", "hits"),
    [
        ("7.25", "7; 2", False),
        ("7.25", "7; 3", True),
        ("7.05", "7", True),
        ("-1.5", "=-2; 6", True),
        ("-1.5", "=-3", False),
    ],
)
def test_only_the_first_decimal_digit_breaks_a_tie(game, rate, rolls, hits):
    fight = game("markhor", f"{DUEL}; set Ana block={rate}; attack Ana vs=block; {rolls}")
    assert (fight.asks, fight["Ana"]["hp"]) == (None, 30 - hits)


@pytest.mark.parametrize("answer", ["11", "=11", "n0"])
def test_the_d10_is_always_checked(game, answer):
    fight = game("markhor", f"dice players; {DUEL}; set Orc block=7.5; next; attack Orc vs=block; 7")
    assert "d10 cannot show" in fight.refused(answer)


def test_the_attacker_chooses_by_house_rule_and_the_fallen_use_block(game):
    fight = game("markhor", f"{DUEL}; rule defense_choice=attacker; attack Ana")
    assert fight.asks == "defense Orc"
    fight.play("cancel; damage Ana 30; attack Ana")
    assert "against Block" in fight.play("9")


def test_gear_adds_to_hitrolls_and_takes_off_damage(game):
    fight = game("markhor", f"gear Grip slot=gloves weight=thin attack=2 reduction=1; {DUEL}; set all gear=Grip")
    fight.play("attack Ana vs=dodge damage=3; 2")
    assert fight["Ana"]["hp"] == 28


def test_actions_follow_stamina_and_taking_a_piece_off_costs_one(game):
    fight = game("markhor", "add Ana hp=9 init=1 stamina=2 gear=Thin Helm; start; unequip Ana Thin Helm")
    assert fight["Ana"]["actions"] == 4


def test_one_roll_for_all_takes_each_targets_skill(game):
    fight = game("markhor", f"{DUEL}; add Bo hp=9 init=0 party block=10; set Ana dodge=10; set Orc coordination=5")
    fight.play("attack party once; dodge; 6; block")
    assert (fight["Ana"]["hp"], fight["Bo"]["hp"]) == (29, 9)


def test_initiative_is_a_d24(game):
    assert game("markhor", "add Ana; start; 24")["Ana"]["initiative"] == 24
