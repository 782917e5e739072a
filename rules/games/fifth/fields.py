"""The stats, ability fields and house rules of fifth edition."""

from rules.model.fields import Field, Kind, choice, flag, whole

SCORES = ("str", "dex", "con", "int", "wis", "cha")
CLASSES = (
    *("barbarian", "bard", "cleric", "druid", "fighter", "monk", "paladin", "ranger", "rogue", "sorcerer"),
    *("warlock", "wizard"),
)
STATS = (
    *(whole(name, f"the {name.title()} score", 10, least=0) for name in SCORES),
    Field("cr", Kind.WORD, "the challenge rating, such as 5 or 1/4"),
    Field("kind", Kind.TEXT, "its size and type, such as Large dragon"),
    Field("speed", Kind.TEXT, "such as 30 ft., fly 60 ft."),
    Field("hit_dice", Kind.DICE, "what its HP are rolled from, under the house rule hp=rolled", least=1),
    Field("condition_immune", Kind.WORDS, "conditions that it cannot have"),
    whole("legendary", "legendary actions a round", None, least=0),
    whole("legendary_resistance", "failed saves a day that it can turn into successes", None, least=0),
    whole("reactions", "reactions a round", 1, least=0),
    whole("regeneration", "HP regained as its turn starts", None, least=1),
    Field("stopped_by", Kind.DAMAGE_WORDS, "damage types that stop its regeneration for a turn"),
    flag("rises", "it regenerates at 0 HP too"),
    flag("magic_resistance", "has advantage on saves against magic"),
    whole("exhaustion", "its level of exhaustion, up to 6", least=0),
    Field("traits", Kind.NAMES, "the names of its other traits, of which the common ones bring reminders"),
    Field("text", Kind.TEXT, "the words of its stat block, with ¶ between paragraphs"),
    choice("class", "with level, makes a stand-in for a character", CLASSES),
    whole("level", "the stand-in's level", None, least=1),
)
# A condition that an ability sets keeps these.
CARRIED = (
    flag("magic", "it is a spell or other magic, which Magic Resistance helps against"),
    flag("concentrate", "it lasts only while its source concentrates"),
)
ABILITY_FIELDS = (
    flag("ranged", "it is made from more than 5 feet away"),
    flag("bonus_action", "it takes the bonus action, so a forecast uses it beside the action"),
    flag("personal", "it is for its user alone, so a forecast heals nobody else with it"),
    *CARRIED,
)
REACTION_FIELDS = (choice("against", "it answers only such rolls to hit", ("attacks", "melee", "ranged")),)
HP_RULE = choice("hp", "a ready-made monster has its average HP, or rolls them", ("average", "rolled"), "average")


def modifier(score: int) -> int:
    return (score - 10) // 2
