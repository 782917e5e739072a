"""A forecast that runs on a thread of its own, for a screen to show as it fills in."""

import threading
import time
from collections.abc import Callable, Sequence

from rules.analysis import forecast
from rules.analysis.forecast import Approach, Tally
from rules.model.encounter import Fight
from tracker.fight.forecasting import MOST_FIGHTS, USUAL_FIGHTS

_SEED = 0  # the same fight always gets the same forecast
_FIRST_REPORT_SECONDS, _REPORT_SECONDS = 0.05, 0.2
_BATCH_SECONDS = 0.01  # about how long it takes to stop, or to give way
_LEAST_BATCH = 4  # each batch first works out what everyone can do
_PAINT_SECONDS = 0.04


class LiveForecast:
    def __init__(self, fight: Fight, approaches: Sequence[Approach], report: Callable[[], None]) -> None:
        """`report` is called on the forecast's thread whenever there are new figures."""
        self._fight, self._report = fight, report
        self.tallies = {approach: Tally() for approach in approaches}
        self.wanted = USUAL_FIGHTS
        self.error: Exception | None = None
        self._stopped = threading.Event()
        self._not_before = 0.0
        self._thread: threading.Thread | None = None

    @property
    def played(self) -> int:
        return sum(each.fights for each in self.tallies.values())

    @property
    def share(self) -> float:
        return self.played / (self.wanted * len(self.tallies))

    def start(self) -> None:
        self._thread = threading.Thread(target=self._play, daemon=True)
        self._thread.start()

    def play_ten_times_more(self) -> None:
        """Only once those that were wanted have been played."""
        if self.share == 1:
            self.wait()
            self.wanted = min(MOST_FIGHTS, 10 * self.wanted)
            self.start()

    def give_way(self) -> None:
        """Threads share one interpreter, so it rests while the screen answers a key."""
        self._not_before = time.monotonic() + _PAINT_SECONDS

    def stop(self) -> None:
        self._stopped.set()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _play(self) -> None:
        try:
            for approach in self.tallies:
                while self.tallies[approach].fights < self.wanted and not self._stopped.is_set():
                    self._play_a_while(approach)
        except Exception as error:
            self.error = error
            self._report()

    def _play_a_while(self, approach: Approach) -> None:
        """The screen is given a new tally each time, so it never reads one that is changing."""
        tally, batch = Tally(), 1
        tally.merge(self.tallies[approach])
        left = _REPORT_SECONDS if tally.fights else _FIRST_REPORT_SECONDS
        while tally.fights < self.wanted and left > 0:
            if self._stopped.wait(max(0, self._not_before - time.monotonic())):
                return
            began, numbers = time.monotonic(), range(tally.fights, min(self.wanted, tally.fights + batch))
            tally.merge(forecast.simulate(self._fight, _SEED, numbers, approach))
            taken = time.monotonic() - began
            left -= taken
            if taken < _BATCH_SECONDS or batch < _LEAST_BATCH:
                batch *= 2
        self.tallies[approach] = tally
        self._report()
