"""The ways in which something is turned down."""

from collections.abc import Iterable


class Refusal(Exception):
    """What was asked cannot be done. The message is one sentence for the GM."""

    field = ""  # the one to mend, which a form points to

    def __init__(self, message: object, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class NoOdds(Refusal):
    """The odds cannot be worked out: a figure is unknown, or there are too many cases."""


class TooLarge(NoOdds):
    """There are too many cases."""


def listed(words: Iterable[str], last: str = "or", most: int = 12) -> str:
    """`a, b or c`, cut short after `most`."""
    names = list(words)
    if len(names) > most:
        names[most:] = [f"{len(names) - most} more"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def quoted(text: str) -> str:
    """What the user typed, short and safe enough to stand in a message."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:40])
    return f'"{shown}…"' if len(text) > 40 else f'"{shown}"'
