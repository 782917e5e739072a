"""Rules files for published games, to play as they are or to edit. A fight gets its copy, as of any other file."""

from importlib.resources import files

from rules.text import fold

STARTERS = {"pathfinder": "Pathfinder 2e", "cairn": "Cairn", "blades": "Blades in the Dark"}
_OTHER_NAMES = {"pf2e": "pathfinder", "pf2": "pathfinder", "bitd": "blades"}


def starter_source(name: str) -> str | None:
    """The text of the starter file with this name or title, if there is one."""
    known = {fold(each): key for key, title in STARTERS.items() for each in (key, title)} | _OTHER_NAMES
    key = known.get(fold(name))
    return files(__name__).joinpath(f"{key}.toml").read_text(encoding="utf-8") if key else None
