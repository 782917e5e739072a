"""Finding a game by its name or by its rules file."""

from pathlib import Path

from rules import systems
from rules.errors import Refusal
from rules.system import System
from rules.text import fold, printable
from tracker.textfiles import read_text

_LARGEST_RULES_FILE = 200_000


def find_game(name: str) -> System:
    known = {fold(each): key for key, title in systems.TITLES.items() for each in (key, title)}
    if fold(name) in known or not any(sign in name for sign in "./\\"):
        return systems.built_in(known.get(fold(name), name))
    source = read_text(Path(name), _LARGEST_RULES_FILE).text
    try:
        return systems.from_source(source)
    except Refusal as refusal:
        raise Refusal(printable(f"{Path(name).name}: {refusal}")) from None
