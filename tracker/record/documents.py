"""The boundary between JSON and the models: whatever comes in is validated here."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import ConfigDict, TypeAdapter, ValidationError

from rules.errors import Refusal
from rules.model import figures
from rules.model.encounter import Combatant, Fight, FightState, Item
from rules.model.fields import by_name, check_values
from rules.model.game import Game
from rules.text import LONGEST_NAME, clean_name, fold, printable

Document = dict[str, Any]
_LONGEST_WITH_NUMBER = LONGEST_NAME + 10
_Model = TypeVar("_Model")


class Codec(Generic[_Model]):
    """Defaults are left out of a document, and a key that the model lacks is an error."""

    def __init__(self, model: type[_Model]) -> None:
        self._model: Any = model

    @cached_property
    def _adapter(self) -> TypeAdapter[list[_Model]]:
        # A plain dataclass takes its config only from a container around it.
        return TypeAdapter(list[self._model], config=ConfigDict(extra="forbid"))  # type: ignore[name-defined]

    def dump(self, value: _Model) -> Document:
        document: Document = self._adapter.dump_python([value], mode="json", exclude_defaults=True)[0]
        return document

    def load(self, document: object) -> _Model:
        try:
            return self._adapter.validate_python([document])[0]
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"][1:])) or "an entry"
            raise Refusal(printable(f"{where}: {fault['msg'].lower()}.")) from None


COMBATANT = Codec(Combatant)
STATE = Codec(FightState)
ITEM = Codec(Item)


def load_item(game: Game, document: object) -> Item:
    item = ITEM.load(document)
    _check_item(game, item)
    return item


def _check_item(game: Game, item: Item) -> None:
    clean_name(item.name)
    check_values(item.fields, game.gear_fields | by_name(*game.wear_flags), item.name)
    game.check_item(item)


def load_combatant(game: Game, document: object) -> Combatant:
    who = COMBATANT.load(document)
    name, sheet = clean_name(who.name, _LONGEST_WITH_NUMBER), who.sheet
    clean_name(who.alias or name, _LONGEST_WITH_NUMBER)
    check_values(sheet.stats, game.stats, name)
    for item in sheet.gear:
        _check_item(game, item)
    for attack in sheet.attacks:
        check_values(attack.fields, game.attack_fields, clean_name(attack.name))
        game.attack_fault(attack)
    for condition in who.conditions:
        check_values(condition.effects, game.effect_fields, clean_name(condition.name))
    unknown = (sheet.given.keys() - game.defense_by_name.keys()) | (who.spent.keys() - game.pool_by_tally.keys())
    if unknown or (who.hp is None) != (who.base_hp is None):
        raise Refusal(f"{name}'s figures do not fit {game.title}.")
    try:
        figures.profile(game, sheet)
    except (ValueError, ZeroDivisionError):
        raise Refusal(f"{name} has a defense that is not a number.") from None
    if min(who.temp_hp, who.taken, *who.spent.values()) < 0:
        raise Refusal(f"{name} has a tally below 0.")
    return who


def load_state(game: Game, document: object, checked: tuple[Item, ...] = ()) -> tuple[FightState, Game]:
    """With the game under the state's house rules. The `checked` items are known to be sound."""
    state = STATE.load(document)
    check_values(state.house_rules, game.house_rules, "The fight")
    sound = {item.name: item for item in checked}
    for item in state.items:
        if item != sound.get(item.name):
            _check_item(game, item)
    return state, game.under(state.house_rules)


def assemble(state: FightState, game: Game, combatants: Iterable[Combatant]) -> Fight:
    fight = Fight.of(state, game, list(combatants))
    fight.sort()
    ids = {who.id for who in fight.combatants}
    sound = len(ids) == len(fight.combatants) and max(ids, default=0) <= fight.serial and fight.round >= 0
    if not sound or fight.active not in {*ids, None} or any(who.acted > fight.round for who in fight.combatants):
        raise Refusal("its turn order does not match its combatants.")
    if len({fold(who.name) for who in fight.combatants}) < len(ids):
        raise Refusal("two combatants have one name.")
    for who in fight.combatants:
        if (who.hp or 0) > (figures.max_hp(fight, who) or 0):
            raise Refusal(f"{who.name} has more HP than the maximum.")
        if any(each.timer and each.timer.of is not None and each.timer.of not in ids for each in who.conditions):
            raise Refusal(f"{who.name} has a timer tied to nobody.")
    return fight
