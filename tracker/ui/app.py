"""Connects the shell to a terminal through Textual."""

import asyncio
import gc
import os
import sys
from contextlib import suppress

from rich.console import RenderableType
from textual import events
from textual.app import App, ComposeResult

from tracker.storage.folder import Folder
from tracker.ui import terminal_input
from tracker.ui.canvas import Canvas
from tracker.ui.key_names import key_name
from tracker.ui.shell import Screen, Shell
from tracker.ui.stylesheet import Stylesheet

_AFTER_PAINT = 0.02


def list_of_fights(shell: Shell) -> Screen:
    from tracker.ui.screens.fights import FightsScreen  # not needed to open a fight

    return FightsScreen(shell)


class Turnkeeper(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False  # Textual's own loses keys typed ahead
    AUTO_FOCUS = None
    TITLE = "Turnkeeper"

    def __init__(self, folder: Folder) -> None:
        super().__init__()
        self._events: asyncio.AbstractEventLoop | None = None
        self.shell = Shell(folder, list_of_fights, self._repaint_from_any_thread)
        self._canvas = Canvas()
        terminal_input.install()
        self._stylesheets: dict[str, Stylesheet] = {}
        self._stale = False

    def compose(self) -> ComposeResult:
        self._paint()
        yield self._canvas

    def on_mount(self) -> None:
        self._events = asyncio.get_running_loop()
        self._events.call_later(_AFTER_PAINT, self._tick)
        self._events.call_later(_AFTER_PAINT, self.shell.worker.begin)
        sys.setswitchinterval(0.0002)  # how long the background thread can keep a key waiting
        gc.freeze()
        gc.enable()

    async def on_event(self, event: events.Event) -> None:
        shell = self.shell
        if isinstance(event, events.Key):
            key = key_name(event, shell.keymap.actions)
            if key is None:
                return
            shell.key(key)
        elif isinstance(event, events.Paste):
            shell.paste(event.text)
        elif isinstance(event, events.MouseDown) and event.button == 1:
            shell.click(event.x, event.y)
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp) and shell.screens:
            shell.guarded(lambda: shell.screens[-1].wheel(event.y, isinstance(event, events.MouseScrollDown)))
        elif not isinstance(event, events.InputEvent):
            await super().on_event(event)
            if not isinstance(event, events.Resize):
                return
        else:
            return
        self._stale = True
        if not self.message_queue_size:  # a burst of keys is painted once
            self._paint()

    def panic(self, *renderables: RenderableType) -> None:
        self._return_code = 1  # Textual leaves it unset when its input thread crashes
        super().panic(*renderables)

    def on_idle(self) -> None:
        if self._stale:
            self._paint()

    def _paint(self) -> None:
        self._stale = False
        shell, (width, height) = self.shell, self.size
        if not shell.screens:
            self.exit()
            return
        if shell.theme not in self._stylesheets:
            self._stylesheets[shell.theme] = Stylesheet(shell.theme, colored=not self.no_color)
        self._canvas.show(shell.draw(width, height), self._stylesheets[shell.theme], width, height)
        if self._events and shell.worker.has_work:
            self._events.call_later(_AFTER_PAINT, shell.worker.begin)

    def _repaint_from_any_thread(self) -> None:
        if self._events:
            with suppress(RuntimeError):  # the app has ended
                self._events.call_soon_threadsafe(self.call_later, self._paint)

    def _tick(self) -> None:
        shell = self.shell
        if not self.is_headless and not os.isatty(0):  # the terminal has gone: let go of the fight
            shell.close_all()
            os._exit(0)
        for screen in shell.screens:
            shell.guarded(lambda screen=screen: screen.tick() and self.call_later(self._paint))  # type: ignore[misc]
        if shell.screens and self._events:
            self._events.call_later(min(screen.tick_seconds for screen in shell.screens), self._tick)
