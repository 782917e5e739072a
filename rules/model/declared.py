"""The fields that every game has. Where a rules file declares one of these names itself, its own meaning wins."""

from rules.model.fields import Field, Kind, choice, flag, whole

REFILLS = ("turn", "round", "fight", "short", "long", "never")
_EDGES = ("adv", "dis")
_D6_RANGES = {f"{low}{dash}6": str(low) for low in range(1, 7) for dash in "-–"}  # as stat blocks print them

_TYPE = Field("type", Kind.DAMAGE_WORD, "damage type, such as fire")
_RESISTANCES = (
    Field("resist", Kind.RESISTANCES, "damage types that are halved"),
    Field("immune", Kind.RESISTANCES, "damage types that are ignored"),
    Field("vulnerable", Kind.RESISTANCES, "damage types that are doubled"),
)
_COST = Field("cost", Kind.COST, "a counter that it spends, such as slots or ki:2")

COMMON_STATS = (
    Field("hp", Kind.DICE, "hit points; leave out for one who keeps their own sheet"),
    whole("max_hp", "maximum hit points, if not the same as hp", None, least=1),
    whole("init", "a fixed initiative, instead of a roll", None),
    whole("init_bonus", "added to the initiative roll"),
    Field("gear", Kind.ITEMS, "what is worn"),
)
RARER_STATS = (
    Field("saves", Kind.SAVES, "each save's whole bonus, such as dex:2,con:5"),
    whole("reduction", "taken off all damage", least=0),
    *_RESISTANCES,
    flag("auto", "answers its own choices"),
    Field("note", Kind.TEXT, "for the GM's eyes only"),
)

COMMON_ABILITY_FIELDS = (
    whole("bonus", "added to the roll to hit"),
    Field("damage", Kind.DAMAGE, "what a hit deals, such as 1d8+2 slashing + 1d6 fire", "1d4"),
)
RARER_ABILITY_FIELDS = (
    _TYPE,
    choice("miss", "what a miss deals", ("half", "none"), "none"),
    flag("once", "one roll to hit for all targets"),
    Field("tags", Kind.DAMAGE_WORDS, "what gets its damage past a resistance, such as magical"),
    Field("plus", Kind.DAMAGE, "added to its damage"),
    Field("save", Kind.WORD, "the save that targets roll, instead of being rolled against"),
    whole("dc", "what that save must reach", None),
    choice("saved", "the damage after a successful save", ("half", "none"), "half"),
    flag("sure", "always lands, with no roll"),
    Field("heal", Kind.DICE, "what it heals, with no roll to hit", least=0),
    Field("inflict", Kind.WORD, "a condition set by a hit or a failed save"),
    whole("rounds", "how long that condition lasts", None, least=1),
    choice("ends", "the same save, as each of the bearer's turns ends, ends that condition", ("save",)),
    Field("then", Kind.NAME, "an ability that follows a hit or a failed save, for free"),
    Field("parts", Kind.NAMES, "abilities made in turn as one action, such as Bite,Claw,Claw"),
    whole("uses", "the size of a counter of its own", None, least=1),
    choice("refill", "when its uses come back", REFILLS, "long"),
    Field(
        "recharge",
        Kind.WHOLE,
        "one use, back on this or more on a d6 as its owner's turn starts",
        synonyms=_D6_RANGES,
        least=1,
    ),
    _COST,
    whole("targets", "how many an area usually catches, for forecasts and advice", None, least=1),
)

COUNTER_FIELDS = (whole("size", "how much it holds", least=1), choice("refill", "when it fills again", REFILLS, "long"))

REACTION_FIELDS = (
    choice("when", "the moment at which it is offered (required)", ("attacked", "hit", "damage", "hurt")),
    choice("for", "whom it is for", ("self", "allies"), "self", ally="allies"),
    _COST,
    flag("intercept", "when attacked: the attack goes at the one who reacts"),
    choice("until", "a raised defense lasts until its bearer's next turn starts", ("start",)),
    flag("half", "when damage: halves it"),
    Field("reduce", Kind.DICE, "when damage: takes so much off", least=0),
    Field("heal", Kind.DICE, "when hurt: heals so much", least=0),
    Field("then", Kind.NAME, "when hurt: an ability to use on the attacker"),
)

EFFECT_FIELDS = (
    Field("attack", Kind.BONUS, "added to the bearer's rolls to hit"),
    Field("saves", Kind.BONUS, "added to the bearer's saves"),
    choice("attacks", "for the bearer's rolls to hit", _EDGES),
    choice("attacked", "for rolls to hit the bearer", _EDGES),
    choice("saving", "for the bearer's saves", _EDGES),
    *_RESISTANCES,
    Field("damage", Kind.DAMAGE, "dealt in each of the bearer's turns"),
    _TYPE,
    Field("heal", Kind.DICE, "healed in each of the bearer's turns", least=0),
    Field("unless", Kind.DAMAGE_WORDS, "damage types that stop that healing for a turn"),
    choice("at", "when in the turn its damage or healing comes", ("start", "end"), "start"),
    Field("save", Kind.WORD, "a save, as each of the bearer's turns ends, that ends it"),
    whole("dc", "what that save must reach", None),
    flag("helpless", "the bearer takes no actions or reactions"),
    flag("hidden", "kept from the players"),
)

NEGATIVE_HP = choice("negative_hp", "on lets HP fall below 0", ("off", "on"), "off", yes="on", no="off")
REACTIONS_REFRESH = choice(
    "reactions_refresh", "refill at the start of one's turn, or of the round", ("turn", "round"), "turn"
)
