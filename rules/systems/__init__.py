"""The games. Each is imported only when a fight needs it."""

from functools import cache, lru_cache
from importlib import import_module

from rules.errors import Refusal, listed, quoted
from rules.system import System

TITLES = {"trinity": "Trinity", "sophia": "Sophia's Children", "markhor": "Markhor Spire", "d20": "Generic d20"}


@cache
def built_in(key: str) -> System:
    if key not in TITLES:
        raise Refusal(f"There is no game called {quoted(key)}; name {listed([*TITLES, 'a rules file (.toml)'])}.")
    system: System = import_module(f"rules.systems.{key}").SYSTEM
    return system.under({})


@lru_cache(maxsize=16)
def from_source(source: str) -> System:
    """The game that the text of a rules file describes."""
    from rules.systems.custom import CustomSystem

    return CustomSystem(source).under({})


def of_fight(key: str, source: str | None) -> System:
    """A fight that has a copy of its rules file plays by that copy."""
    return built_in(key) if source is None else from_source(source)
