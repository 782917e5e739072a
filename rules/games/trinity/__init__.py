"""Trinity: four defenses, armor that guards two of them, and shields that block as a reaction."""

from rules.combat.strike import Strike
from rules.errors import Refusal, listed
from rules.games.trinity import attack, gear, stats
from rules.model.encounter import Attack, Item, Sheet
from rules.model.fields import choice, flag
from rules.model.game import REACTIONS, Derived, Game, Outcome, Part

_NAMES = [defense.name for defense in stats.DEFENSES]


class Trinity(Game):
    key = "trinity"
    title = "Trinity"
    defenses = stats.DEFENSES
    pools = (REACTIONS,)
    slots = ("armor", "shield")
    catalogue = gear.CATALOGUE
    own_stats = stats.STATS
    own_gear_fields = gear.FIELDS
    own_attack_fields = (
        choice("vs", "the defense attacked (required)", _NAMES),
        flag("two_handed", "cannot be used with a heavy shield"),
    )
    own_house_rules = (
        choice("block_timing", "offer a block when attacked, or only once hit", ("attacked", "hit"), "attacked"),
        choice("critical", "a natural 20 is only noted, or doubles the damage", ("note", "double"), "note"),
    )
    wear_flags = (flag("attuned", "the wearer is attuned to this Force item"),)
    default_attack = Attack("Strike", {"vs": "reflex"})
    sample = """
        add Ana party hp=24 init=14 fort_save=2 fort_mod=1 ref_save=1 ref_mod=2 will_save=2 det_save=3
        set Ana gear=Fullplate,Heavy Shield
        weapon Ana Sword bonus=5 damage=1d8+3 vs=reflex
        add Bram party hp=18 init=11 fort_save=1 ref_save=2 will_save=3 will_mod=2 det_save=1 proficient=cloth
        set Bram gear=Outfit,Light Shield
        weapon Bram Mind Spike bonus=5 damage=2d6 vs=will
        add Goblin x2 hp=7 init=17 fortitude=11 reflex=17 will=14 determination=11 gear=Jack
        weapon Goblin* Spear bonus=5 damage=1d6+1 vs=reflex
        add Hexer hp=16 init=8 fortitude=11 reflex=14 will=17 determination=12 gear=Clothes
        weapon Hexer Wither bonus=4 damage=2d4+1 vs=fortitude
        set Hexer note="Flees at 4 HP"
        start
    """

    def derive(self, sheet: Sheet) -> Derived:
        defenses = {}
        for defense in self.defenses:
            save, ability = (self.stat(sheet, name) for name in defense.stats)
            defenses[defense.name] = [Part(stats.BASE_DEFENSE), Part(save, "save"), Part(ability, "ability")]
        for item in sheet.gear:
            if not gear.is_shield(item):
                for name, bonus in gear.armor_bonuses(sheet, item).items():
                    defenses[name].append(Part(bonus, item.name, from_gear=True))
        return Derived(defenses, {"reactions": self.stat(sheet, "reactions")})

    def contest(self, strike: Strike) -> Outcome:
        return attack.contest(strike)

    def targeted(self, attack: Attack) -> str | None:
        return attack.fields.get("vs")

    def attack_fault(self, attack: Attack) -> str | None:
        if "vs" not in attack.fields:
            raise Refusal(f"{attack.name} needs a defense to attack; add vs={listed(_NAMES)}.")
        return None

    def hindrance(self, sheet: Sheet, attack: Attack) -> str | None:
        if attack.fields.get("two_handed") and (shield := gear.wielded_shield(sheet)) and shield.takes_hand:
            return f"needs both hands for {attack.name}, and {shield.name} takes one"
        return None

    def damage_dealt(self, rolled: int, outcome: Outcome) -> int:
        if outcome is Outcome.MISS:
            return rolled
        doubled = outcome is Outcome.CRITICAL and self.house["critical"] == "double"
        return max(1, rolled * 2 if doubled else rolled)

    def check_item(self, item: Item) -> None:
        gear.check(item)

    def slot(self, item: Item) -> str:
        return "shield" if gear.is_shield(item) else "armor"

    def item_effects(self, sheet: Sheet, item: Item) -> list[str]:
        return gear.effects(sheet, item)

    def item_facts(self, item: Item) -> list[str]:
        return gear.facts(item)

    def wear_warning(self, sheet: Sheet, item: Item) -> str | None:
        return None if gear.proficient(sheet, item) else "not proficient"


GAME = Trinity()
