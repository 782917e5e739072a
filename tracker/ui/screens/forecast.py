"""The forecast, filling in while it runs."""

import threading
import time

from rules.analysis import forecast
from rules.analysis.forecast import HEADLINE, Approach, Tally
from rules.model.encounter import Fight
from tracker.fight import chance_words
from tracker.fight.forecasting import MOST_FIGHTS, USUAL_FIGHTS
from tracker.files.faults import explain
from tracker.ui.lines import BLANK, Line, bar, footer, header, paragraphs, plain, sized
from tracker.ui.shell import Screen, Shell

_SEED = 0  # the same fight always gets the same forecast
_REPAINT_SECONDS = 0.1
_FOCUS, _ALL_OUT = Approach(focus=True), Approach(all_out=True)
_LABELS = {_FOCUS: "If both sides pick the weakest", _ALL_OUT: "If the party goes all out"}


class ForecastScreen(Screen):
    def __init__(self, shell: Shell, fight: Fight) -> None:
        super().__init__(shell)
        forecast.check(fight)
        self._fight, self._wanted = fight, 0
        approaches = [HEADLINE, _FOCUS, *([_ALL_OUT] if forecast.can_go_all_out(fight) else [])]
        self._tallies = {approach: Tally() for approach in approaches}
        self._not_played = chance_words.not_played(fight, HEADLINE)
        self._fault = ""
        self._stopped = threading.Event()
        self.thread = threading.Thread()
        self._play_up_to(USUAL_FIGHTS)

    def _play_up_to(self, count: int) -> None:
        if not self.thread.is_alive():
            self._wanted = min(MOST_FIGHTS, count)
            self.thread = threading.Thread(target=self._play, daemon=True)
            self.thread.start()

    def _play(self) -> None:
        try:
            for approach in self._tallies:
                while self._tallies[approach].fights < self._wanted and not self._stopped.is_set():
                    self._play_a_while(approach)
        except Exception as error:
            self._fault = explain(self.shell.folder.path, error)
            self.shell.repaint()

    def _play_a_while(self, approach: Approach) -> None:
        """The screen is given a new tally each time, so it never reads one that is changing."""
        tally, until, batch = Tally(), time.monotonic() + _REPAINT_SECONDS, 1
        tally.merge(self._tallies[approach])
        while tally.fights < self._wanted and time.monotonic() < until:
            numbers = range(tally.fights, min(self._wanted, tally.fights + batch))
            tally.merge(forecast.simulate(self._fight, _SEED, numbers, approach))
            batch *= 2
        self._tallies[approach] = tally
        self.shell.repaint()

    def draw(self, width: int, height: int) -> list[Line]:
        tally = self._tallies[HEADLINE]
        played = sum(each.fights for each in self._tallies.values())
        share = played / (self._wanted * len(self._tallies))
        progress = ((" ", ""), *bar(share, 30, "accent"), (f" {played:,} fights", "dim"))
        foot = [*paragraphs(self._not_played, width, "warn")[:2]] if self._not_played else []
        foot += paragraphs(f"Assumed: {HEADLINE.assumptions}", width, "dim")
        body = [BLANK if share == 1 else progress, *(paragraphs(self._fault, width, "bad") if self._fault else [])]
        if tally.fights:
            body += [*paragraphs(chance_words.verdict(tally), width, "bold"), *paragraphs(self._others(), width)]
            body += [
                row for text in chance_words.price_lines(self._fight, tally) for row in paragraphs(text, width)[:2]
            ]
            title, *chart = chance_words.rounds_lines(tally, max(3, min(20, height - 4 - len(body) - len(foot))))
            body += [BLANK, plain(f" {title}")]
            body += [((row.rstrip("█"), "dim"), ("█" * row.count("█"), "party")) for row in chart]
        keys = (("m", "play ten times more"), ("Esc", "back")) if share == 1 else (("Esc", "cancel"),)
        return [header("Forecast", (), width), *sized(body, height - 2 - len(foot)), *foot, footer(keys, width)]

    def _others(self) -> str:
        tallies = ((label, self._tallies.get(approach)) for approach, label in _LABELS.items())
        chances = (f"{label}: {f'{each.win_chance:.0%}' if each.fights else '…'}" for label, each in tallies if each)
        return " · ".join(chances)

    def is_typing(self) -> bool:
        return False

    def key(self, key: str) -> None:
        if key == "m":
            self._play_up_to(10 * self._wanted)
        elif key in ("escape", "q", "enter", "F", "ctrl+c"):
            self.shell.pop()

    def close(self) -> None:
        self._stopped.set()
