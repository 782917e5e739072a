import pytest

from rules.analysis import forecast
from rules.errors import NoOdds
from tracker.fight import forecasting

ONE_BLOW = "hp=1 damage=1"


def simulate(fight, count=4000):
    return forecast.simulate(fight.fight, 7, range(count))


@pytest.mark.parametrize(
    ("system", "hero", "foe", "first", "second"),
    [
        ("trinity", "reflex=16 vs=reflex", "reflex=13 vs=reflex", 8 / 20, 5 / 20),
        ("sophia", "ac=11 dodge_chance=50", "ac=15", 6 / 20, 10 / 20 / 2),
        ("markhor", "block=12.5 dodge=3", "block=4 dodge=19", 6 / 24, 12.5 / 24),
        ("d20", "ac=30", "ac=18", 3 / 20, 1 / 20),
    ],
)
def test_a_duel_of_one_blow_agrees_with_its_closed_form(game, system, hero, foe, first, second):
    tally = simulate(game(system, f"add Hero party init=9 {ONE_BLOW} {hero}; add Foe init=1 {ONE_BLOW} {foe}"))
    decided = 1 - (1 - first) * (1 - second)
    assert tally.win_chance == pytest.approx(first / decided, abs=1.6 * tally.margin)
    assert tally.rounds[1] / tally.fights == pytest.approx(decided, abs=0.025)
    assert sum(tally.downs.values()) == tally.fights - tally.wins - tally.draws


def test_the_same_seed_gives_the_same_result_on_any_number_of_cores(game):
    ledger = game("d20", sample=True).controller.ledger
    one, three = (list(forecasting.tallies(ledger, 350, 3, jobs))[-1] for jobs in (1, 3))
    assert one == three
    assert one != list(forecasting.tallies(ledger, 350, 4, 1))[-1]


def test_a_forecast_leaves_the_fight_as_it_was(game):
    fight = game("sophia", sample=True)
    before = fight.state
    assert simulate(fight, 50).fights == 50
    assert fight.state == before


def test_an_attack_that_cannot_be_paid_for_gives_way_to_the_next_best(game):
    lines = "add A party hp=9 init=9 ap=1 attack=Jab bonus=99 damage=1; weapon A Doom bonus=99 damage=5 tier=supreme"
    assert simulate(game("sophia", f"{lines}; add B hp=8 init=1 damage=0"), 5).rounds == {4: 5}


def test_a_fight_that_nobody_can_win_is_a_draw(game):
    tally = simulate(game(lines="add A party hp=9 reduction=9; add B hp=9 reduction=9"), 3)
    assert (tally.draws, tally.difficulty, tally.rounds) == (3, "stalemate", {100: 3})


def test_a_clean_sweep_still_has_a_margin(game):
    tally = simulate(game(lines="add A party hp=9 reduction=9; add B hp=1"), 100)
    assert (tally.win_chance, tally.difficulty, round(tally.margin, 3)) == (1, "trivial", 0.037)


def test_one_without_figures_is_named(game):
    with pytest.raises(NoOdds, match="Pia"):
        forecast.check(game(lines="add Pia party; add Orc hp=9").fight)


def test_each_standing_enemy_is_as_likely_to_be_attacked(game):
    lines = "add Ogre hp=1 init=9 bonus=99 damage=9; add Hero x3 party hp=1 init=1 bonus=99 damage=9"
    tally = simulate(game("sophia", lines), 1500)
    assert [count / tally.fights for count in tally.downs.values()] == pytest.approx([1 / 3] * 3, abs=0.05)


@pytest.mark.parametrize(
    ("wins", "word"),
    [
        *[(990, "trivial"), (989, "easy"), (950, "easy"), (949, "moderate"), (800, "moderate"), (799, "hard")],
        *[(550, "hard"), (549, "deadly"), (200, "deadly"), (199, "hopeless")],
    ],
)
def test_each_word_for_the_difficulty_starts_where_the_manual_says(wins, word):
    assert forecast.Tally(1000, wins).difficulty == word
