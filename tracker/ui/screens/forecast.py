"""The forecast, filling in while it runs."""

import threading
import time

from rules.analysis import forecast
from rules.analysis.forecast import Tally
from rules.model.encounter import Fight
from tracker.fight.forecasting import MOST_FIGHTS, USUAL_FIGHTS, forecast_lines
from tracker.files.faults import explain
from tracker.ui.lines import BLANK, Line, bar, footer, header, paragraphs, plain, sized
from tracker.ui.shell import Screen, Shell

_SEED = 0  # the same fight always gets the same forecast
_REPAINT_SECONDS = 0.1


class ForecastScreen(Screen):
    def __init__(self, shell: Shell, fight: Fight) -> None:
        super().__init__(shell)
        forecast.check(fight)
        self._fight, self._tally, self._wanted = fight, Tally(), 0
        self._fault = ""
        self._stopped = threading.Event()
        self.thread = threading.Thread()
        self._play_more(USUAL_FIGHTS)

    def _play_more(self, count: int) -> None:
        if not self.thread.is_alive():
            self._wanted = min(MOST_FIGHTS, self._tally.fights + count)
            self.thread = threading.Thread(target=self._play, daemon=True)
            self.thread.start()

    def _play(self) -> None:
        """The screen is given a new tally each time, so it never reads one that is changing."""
        try:
            while self._tally.fights < self._wanted and not self._stopped.is_set():
                tally, until = Tally(), time.monotonic() + _REPAINT_SECONDS
                tally.merge(self._tally)
                while tally.fights < self._wanted and time.monotonic() < until:
                    tally.merge(forecast.simulate(self._fight, _SEED, range(tally.fights, tally.fights + 1)))
                self._tally = tally
                self.shell.repaint()
        except Exception as error:
            self._fault = explain(self.shell.folder.path, error)
            self.shell.repaint()

    def draw(self, width: int, height: int) -> list[Line]:
        tally, done = self._tally, self._tally.fights >= self._wanted
        progress = ((" ", ""), *bar(tally.fights / self._wanted, 30, "accent"), (f" {tally.fights:,} fights", "dim"))
        assumed = paragraphs(f"Assumed: {forecast.ASSUMPTIONS}", width, "dim")
        body = [BLANK if done else progress, *(paragraphs(self._fault, width, "bad") if self._fault else [])]
        if tally.fights:
            verdict, downs, _, title, *chart = forecast_lines(self._fight, tally, max(3, height - 10 - len(assumed)))
            body += [*paragraphs(verdict, width, "bold"), *paragraphs(downs, width)[:2], BLANK, plain(f" {title}")]
            body += [((row.rstrip("█"), "dim"), ("█" * row.count("█"), "party")) for row in chart]
        keys = (("m", "play ten times more"), ("Esc", "back")) if done else (("Esc", "cancel"),)
        return [header("Forecast", (), width), *sized(body, height - 2 - len(assumed)), *assumed, footer(keys, width)]

    def is_typing(self) -> bool:
        return False

    def key(self, key: str) -> None:
        if key == "m":
            self._play_more(9 * self._tally.fights)
        elif key in ("escape", "q", "enter", "F", "ctrl+c"):
            self.shell.pop()

    def close(self) -> None:
        self._stopped.set()
