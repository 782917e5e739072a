"""Trinity's stats and its four defenses."""

from rules.model.fields import Field, Kind, whole
from rules.model.game import Defense


def _defense(name: str, stem: str) -> Defense:
    return Defense(name, name.title(), stem.title(), (f"{stem}_save", f"{stem}_mod"), base_stat=f"{stem}_save")


DEFENSES = (
    _defense("fortitude", "fort"),
    _defense("reflex", "ref"),
    _defense("will", "will"),
    _defense("determination", "det"),
)
BASE_DEFENSE = 10
STATS = (
    *(
        whole(stat, f"{what} for {defense.label}").shown_as(
            f"{defense.label} {what.split()[-1]}", "Saves and modifiers"
        )
        for defense in DEFENSES
        for stat, what in zip(defense.stats, ("base save", "ability modifier"), strict=True)
    ),
    whole("reactions", "reactions a round", 2, least=0),
    Field(
        "proficient",
        Kind.WORDS,
        "the gear one is proficient with",
        ["all"],
        ("all", "none", "cloth", "leather", "mail", "plate", "shields"),
    ).shown_as("Proficient with"),
)
