import re

import pytest

from tracker.ui.lines import fit
from tracker.ui.screens.fight import FightScreen
from tracker.ui.screens.fights import FightsScreen
from tracker.ui.shell import Shell


class Ui:
    """The screens without a terminal. Keys with names are written `<enter>`."""

    def __init__(self, folder, fight=None):
        self.shell, self.fight = Shell(folder, FightsScreen), fight
        self.shell.push(FightScreen(self.shell, fight.controller) if fight else FightsScreen(self.shell))

    def press(self, keys):
        for named, char in re.findall(r"<([a-z][a-z0-9+]+)>|(.)", keys):
            self.shell.key(named or char)
            self.text()
        return self.text()

    def text(self, width=80, height=24):
        self.shell.draw(width, height)
        if self.shell.worker.has_work:
            self.shell.worker.work_now()
        lines = self.shell.draw(width, height)
        assert len(lines) <= height or height < 12
        assert not (self.shell.folder.path / "errors.log").exists(), (self.shell.folder.path / "errors.log").read_text()
        return "\n".join("".join(text for text, _ in fit(line, width)).rstrip() for line in lines)


@pytest.fixture
def ui(game, folder):
    """A fight's screen, or with no arguments the list of fights."""
    made = []

    def make(*args, **options):
        made.append(Ui(folder, game(*args, **options) if args or options else None))
        return made[-1]

    yield make
    for each in made:
        each.shell.close_all()
