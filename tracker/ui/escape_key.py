"""Keeps Esc from being lost when another key follows it at once.

Textual reads Esc and Enter in quick succession as Enter alone, which would run the very line that was cancelled. So
a bare Esc is handed to its parser in the kitty protocol's spelling, which cannot be mistaken. The parser has no
public hook; tests/terminal/ shows at once if a new Textual breaks this.
"""

import re
import time
from collections.abc import Iterable

from textual import constants
from textual._parser import Parser
from textual._xterm_parser import XTermParser
from textual.message import Message

_ESC, _SPELT_OUT = "\x1b", "\x1b[27u"
_BARE = re.compile(r"\x1b(?=[^\[O])")
_SEQUENCE_SECONDS = 0.05  # how long the rest of an escape sequence may take to arrive


def install() -> None:
    if constants.DISABLE_KITTY_KEY:
        return
    held_since: float | None = None  # of an Esc that ended the input so far

    def feed(parser: XTermParser, data: str) -> Iterable[Message]:
        nonlocal held_since
        if not data:  # the end of input
            return Parser.feed(parser, data)
        data = _BARE.sub(_SPELT_OUT, data if held_since is None else _ESC + data)
        held_since = time.monotonic() if data.endswith(_ESC) else None
        return Parser.feed(parser, data.removesuffix(_ESC)) if data != _ESC else ()

    def tick(parser: XTermParser) -> Iterable[Message]:
        nonlocal held_since
        if held_since is None or time.monotonic() - held_since < _SEQUENCE_SECONDS:
            return Parser.tick(parser)
        held_since = None
        return Parser.feed(parser, _SPELT_OUT)

    XTermParser.feed, XTermParser.tick = feed, tick  # type: ignore[method-assign, assignment]
