from tests.helpers import THREE


def test_rename_copy_delete_and_recover(ui, game, folder):
    game(lines=THREE, name="One").controller.close()
    screen = ui()
    assert str(folder.path)[:30] in screen.text()
    assert "Two 2" in screen.press("r<ctrl+u>Two<enter>c<enter>")
    assert "Two 2" in screen.press("dn")
    screen.press("dy")
    assert [folder.summary(each).name for each in folder.files()] == ["Two"]
    assert "Two 2 · Trinity" in screen.press("u<enter><enter>")


def test_a_new_fight_offers_the_last_party(ui, game):
    game("sophia", f"{THREE}; damage A 3", name="One").controller.close()
    screen = ui()
    assert "The party of One can be" in screen.press("n")
    text = screen.press("Next week<enter><enter><right><enter>")
    assert "Next week · Sophia's Children" in text
    assert "17/20" in text


def test_a_mistyped_game_is_an_error_beside_its_field(ui, game):
    game(lines=THREE).controller.close()
    assert any("Game" in row and "✗" in row for row in ui().press("n<enter>zzz<enter>").split("\n"))


def test_a_damaged_fight_offers_its_backup(ui, game):
    fight = game(lines=THREE, name="One")
    fight.controller.close()
    fight.path.write_text("")
    screen = ui()
    assert "last good backup?" in screen.press("<enter>").replace("\n  ", "")
    assert "20/20" in screen.press("y")


def test_a_fight_that_is_open_elsewhere_says_so(ui, game):
    game(name="One")
    assert "open in another Turnkeeper" in ui().press("<enter>")
