"""The stack of screens, and what they share.

Screens are plain objects and keys reach them one at a time, in order. Nothing waits for a focus or a mount, so a key
typed ahead always lands where it would have if it were typed slowly.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

from tracker.files.faults import explain
from tracker.storage.folder import Folder
from tracker.storage.settings import FILE_NAME, Settings, load_settings
from tracker.ui.background import Worker
from tracker.ui.keymap import Keymap, key_of
from tracker.ui.lines import Line, key_under, paragraphs
from tracker.ui.stylesheet import THEMES, theme_named


class Screen(ABC):
    tick_seconds = 1.0

    def __init__(self, shell: "Shell") -> None:
        self.shell = shell

    @abstractmethod
    def draw(self, width: int, height: int) -> list[Line]: ...

    @abstractmethod
    def key(self, key: str) -> None:
        """A printable character, or Textual's name for another key. A `Refusal` becomes the shell's notice."""

    def is_typing(self) -> bool:
        """False if no text can be edited now."""
        return True

    def paste(self, text: str) -> None:
        return

    def click(self, x: int, y: int) -> None:
        return

    def wheel(self, y: int, down: bool) -> None:
        self.key("down" if down else "up")

    def tick(self) -> bool:
        """True if there is something new to draw."""
        return False

    def close(self) -> None:
        return

    def unsaved(self) -> bool:
        return False

    def has_draft(self) -> bool:
        """True if leaving would drop something that was filled in."""
        return False


class Shell:
    def __init__(
        self, folder: Folder, home: Callable[["Shell"], Screen], repaint: Callable[[], None] = lambda: None
    ) -> None:
        self.folder, self.repaint = folder, repaint  # `repaint` may be called from any thread
        self.home = home  # makes the list of fights
        self.screens: list[Screen] = []
        self.worker = Worker(repaint)
        self.notice, self.notice_style = "", ""
        self.theme, self.keymap = Settings().theme, Keymap({})
        self._inputs = 0  # keys, pastes and clicks so far
        self._last_request = ("", 0)
        self._drawn: list[Line] = []
        self.guarded(self._apply_settings)

    def _apply_settings(self) -> None:
        settings = load_settings(self.folder.path)
        self.keymap = Keymap(settings.keys)
        self.theme = theme_named(settings.theme)

    def next_theme(self) -> None:
        self.theme = THEMES[(THEMES.index(self.theme) + 1) % len(THEMES)]
        self.say(f'To keep this look, put theme = "{self.theme}" in {FILE_NAME}')

    def say(self, text: str, style: str = "dim") -> None:
        """Until the next key."""
        self.notice, self.notice_style = text, style

    def notice_lines(self, width: int, most: int = 4) -> list[Line]:
        return paragraphs(self.notice, width, self.notice_style)[:most] if self.notice else []

    def guarded(self, act: Callable[[], object]) -> None:
        """Neither bad input nor a bug ends the app."""
        try:
            act()
        except Exception as error:
            self.say(f"✗ {explain(self.folder.path, error)}", "bad")

    def key(self, key: str) -> None:
        if key.startswith("escape+"):
            self._escape_or_alt(key.removeprefix("escape+"))
            return
        self.notice = ""
        self._inputs += 1
        if self.screens:
            self.guarded(self.quit if key == "ctrl+q" else lambda: self.screens[-1].key(key))

    def _escape_or_alt(self, key: str) -> None:
        """The terminal sent what may be Esc and then the key, or the key with Alt, which only edits text."""
        if self.screens and self.screens[-1].is_typing():
            self.key(f"alt+{key}")
        else:
            self.key("escape")
            self.key(key)

    def paste(self, text: str) -> None:
        self._inputs += 1
        if self.screens:
            self.guarded(lambda: self.screens[-1].paste(text))

    def click(self, x: int, y: int) -> None:
        """On a hint, it presses that key."""
        if label := key_under(self._drawn[y] if y < len(self._drawn) else (), x):
            self.key(key_of(label))
        elif self.screens:
            self._inputs += 1
            self.guarded(lambda: self.screens[-1].click(x, y))

    def draw(self, width: int, height: int) -> list[Line]:
        try:
            self._drawn = self.screens[-1].draw(width, height) if self.screens else []
            return self._drawn
        except Exception as error:
            cause = explain(self.folder.path, error)
            return paragraphs(
                f"This cannot be drawn. {cause} The keys still work: try Esc, or u to undo.", width, "bad"
            )

    def push(self, screen: Screen) -> None:
        self.screens.append(screen)

    def pop(self) -> None:
        self.screens.pop().close()

    def asked_twice(self, request: str) -> bool:
        """True if the key before this one made the same request."""
        repeated = self._last_request == (request, self._inputs - 1)
        self._last_request = (request, self._inputs)
        return repeated

    def may_leave(self) -> bool:
        """A filled-in form, or a change that could not be saved, is given up only when that is asked twice running."""
        if any(screen.has_draft() for screen in self.screens) and not self.asked_twice("drop the form and leave"):
            self.say("Ctrl+Q again drops what you typed and quits; Ctrl+S saves it.", "warn")
            return False
        if not any(screen.unsaved() for screen in self.screens) or self.asked_twice("leave unsaved"):
            return True
        while len(self.screens) > 1:  # back to the fight, which shows the warning
            self.pop()
        self.say("✗ The fight is NOT SAVED. Make room on the disk, or leave again to lose the changes.", "bad")
        return False

    def quit(self) -> None:
        if self.may_leave():
            self.close_all()

    def close_all(self) -> None:
        while self.screens:
            self.pop()
