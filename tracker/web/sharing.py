"""An open fight, served to the players' phones. Only `_receive` runs on the server's thread."""

import atexit
from collections.abc import Callable
from queue import SimpleQueue

from tracker.fight.phone_messages import Message, SeatPage
from tracker.fight.seats import Seats
from tracker.fight.session import Session
from tracker.views import players
from tracker.web.server import Server

LOOPBACK = "127.0.0.1"


class Sharing:
    def __init__(self, session: Session, host: str, wake: Callable[[], None]) -> None:
        """`wake` is called, from another thread, when a phone has said something."""
        self.seats, self.host = Seats(session), host
        self._session, self._wake = session, wake
        self._inbox: SimpleQueue[tuple[str, Message]] = SimpleQueue()
        self._has_woken = False
        self._published: tuple[object, players.View | None, dict[str, SeatPage]] = None, None, {}
        self._server = Server(host, receive=self._receive)
        self._server.start()
        self.publish()

    @property
    def link(self) -> str:
        return self._server.link

    def _receive(self, phone: str, message: Message) -> None:
        self._inbox.put((phone, message))
        if not self._has_woken:  # a burst of messages costs the screen one paint
            self._has_woken = True
            self._wake()

    def listen(self) -> bool:
        """Takes in what the phones have said. False if that is nothing."""
        self._has_woken = False
        waiting = self._inbox.qsize()
        for _ in range(waiting):
            self.seats.hear(*self._inbox.get())
        return bool(waiting)

    def publish(self) -> None:
        """Sends what has changed."""
        fight, (shown, view, pages) = self._session.fight, self._published
        new_view = view if shown is fight else players.view(self._session.ledger)
        new_pages = self.seats.pages()
        if (new_view, new_pages) != (view, pages):
            self._server.publish(new_view, new_pages)
        self._published = fight, new_view, new_pages

    def stop(self) -> None:
        self._server.stop()
        atexit.register(self._server.wait)  # so that the pages are told, should the program end now
