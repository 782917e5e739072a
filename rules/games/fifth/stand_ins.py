"""Stand-ins for characters."""

from typing import Any


def stand_in(class_name: str, level: int) -> dict[str, Any]:
    return {"side": "party", "hp": 4 + 7 * level, "ac": 16, "abilities": {"Weapon": {"bonus": 5, "damage": "1d8+3"}}}
