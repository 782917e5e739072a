"""The forms for a combatant, an attack and an item. Each is drawn from what the game declares, and writes a command."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from rules.combat import equipment
from rules.errors import Refusal
from rules.model import figures
from rules.model.encounter import Combatant, Fight
from rules.model.entries import Item
from rules.model.fields import Field, Kind, Values, whole, written
from rules.model.profile import profile
from rules.numbers import shown
from rules.text import clean_name, fold
from tracker.commands.roster import ATTACK_NAME, SIDE
from tracker.commands.table import commands
from tracker.fight.session import Session
from tracker.language.completion import values_for
from tracker.language.words import quote
from tracker.ui.lines import Line, flow, paragraphs, plain
from tracker.ui.screens.form import Entry, Form, Texts
from tracker.ui.shell import Shell
from tracker.ui.widgets.sheet import defense_sums
from tracker.views import describing

Submit = Callable[[str], None]
_COUNT = whole("count", "how many", 1, least=1)


def form_for(shell: Shell, session: Session, line: str, selection: Sequence[int], submit: Submit) -> Form | None:
    """The form for an `add`, `set`, `weapon` or `gear` that gives no field."""
    scope = session.scope(selection)
    if line.lower() == "add":
        return add_form(shell, session, submit)
    if line.lower() in ("weapon", "ability"):
        return attack_form(shell, session, scope.default_targets(), "", submit)
    order = session.parse(line, selection)
    who = scope.combatants(order.args.get("who", ()))
    if order.args["fields"]:
        return None
    if order.command.name == "set" and len(who) == 1:
        return edit_form(shell, session, who[0], submit)
    if order.command.name in ("weapon", "ability"):
        is_new = all(fold(each.name) != fold(order.args["name"]) for owner in who for each in owner.sheet.attacks)
        if is_new and fold(order.args["name"]) in session.library.ready_made.entries["attacks"]:
            return None
        return attack_form(shell, session, who, order.args["name"], submit)
    return (
        item_form(shell, session, order.args["name"], submit)
        if order.command.name == "gear" and order.args["name"]
        else None
    )


def entries_for(
    session: Session, fields: Iterable[Field], values: Values, owners: Sequence[Combatant] = ()
) -> list[Entry]:
    scope = session.scope()

    def entry(field: Field) -> Entry:
        options = ("no", "yes") if field.kind is Kind.FLAG else values_for(scope, field, owners)
        if field.kind in (Kind.ITEM, Kind.ITEMS):
            options = tuple(item.name for item in scope.items.values())
        about = field.about + (", with commas between" if field.kind in (Kind.ITEMS, Kind.WORDS) else "")
        text, blank = written(values.get(field.name)), written(field.default)
        return Entry(field.name, about, text, blank, partial(scope.value, field), lambda texts: options)

    return [entry(field) for field in fields]


def name_entry(about: str, text: str = "") -> Entry:
    return Entry("name", about, text, check=clean_name)


def assignments(texts: Texts, entries: Sequence[Entry], only_changed: bool) -> str:
    """`hp="7" gear="Jack"`, without the name and the count."""
    given = (each.name for each in entries if texts[each.name] != (each.text if only_changed else ""))
    return " ".join(f"{name}={quote(texts[name])}" for name in given if name not in ("name", "count"))


def quoted_name(texts: Texts) -> str:
    if not texts["name"]:
        raise Refusal("Type a name first.")
    return quote(texts["name"])


def figure_lines(fight: Fight, who: Combatant, width: int) -> list[Line]:
    hp = "keeps their own sheet" if who.hp is None else f"HP {who.sheet.stats.get('hp') or figures.hp_text(fight, who)}"
    items = [plain(hp, "bold"), *defense_sums(fight, who)]
    items += [plain(name, "warn") for name in profile(fight.game, who.sheet).derived.conditions]
    return flow([*items, *(plain(describing.ability(fight.game, each), "accent") for each in who.sheet.attacks)], width)


def newest(fight: Fight) -> Combatant:
    return max(fight.combatants, key=lambda who: who.id)


def add_form(shell: Shell, session: Session, submit: Submit, title: str = "Add a combatant") -> Form:
    game = session.fight.game
    stats, attack = game.stats, game.ability_fields
    first = [_COUNT, SIDE, stats["hp"], stats["init"], stats["init_bonus"], stats["gear"]]
    first += [stats[name] for name in game.defense_by_name]
    first += [ATTACK_NAME, attack["bonus"], attack["damage"], *game.own_ability_fields, *game.own_stats]
    rest = [each for each in commands(game)["add"].fields.values() if each not in first]
    rest = [each for each in rest if each.name not in ("party", "foe")]  # side says it
    rest = [
        each for each in rest if each.name in ("type", "miss", "once") or each not in attack.values()
    ]  # these have a form of their own
    entries = [name_entry("a name from the library brings its sheet"), *entries_for(session, first + rest, {})]

    def line(texts: Texts) -> str:
        count = f"x{_COUNT.parse(texts['count'])}" if texts["count"] else ""
        return f"add {quoted_name(texts)} {count} {assignments(texts, entries, only_changed=False)}"

    def result(texts: Texts, width: int) -> list[Line]:
        fight = session.rehearse(line(texts))
        return figure_lines(fight, newest(fight), width)

    return Form(shell, title, entries, result, lambda texts: submit(line(texts)))


def sheet_values(fight: Fight, who: Combatant) -> Values:
    """A sheet as its form shows it."""
    totals = profile(fight.game, who.sheet).totals
    given = {name: shown(totals[name]) for name in who.sheet.given}
    figures_now = {"hp": who.hp, "max_hp": figures.max_hp(fight, who), "side": who.side}
    return {**who.sheet.stats, **given, **figures_now, "gear": equipment.outfit_text(fight.game, who.sheet)}


def edit_form(shell: Shell, session: Session, who: Combatant, submit: Submit) -> Form:
    fields = [SIDE, *session.fight.game.stats.values()]
    entries = [name_entry("", who.name), *entries_for(session, fields, sheet_values(session.fight, who))]

    def line(texts: Texts) -> str:
        renamed = f"name={quoted_name(texts)}" if texts["name"] != who.name else ""
        changes = f"{renamed} {assignments(texts, entries, only_changed=True)}".strip()
        return changes and f"set {quote(who.name)} {changes}"

    def result(texts: Texts, width: int) -> list[Line]:
        fight = session.rehearse(line(texts)) if line(texts) else session.fight
        return figure_lines(fight, fight.find(who.id) or who, width)

    return Form(shell, f"Edit {who.name}", entries, result, lambda texts: submit(line(texts)) if line(texts) else None)


def _named_form(
    shell: Shell,
    title: str,
    entries: list[Entry],
    known: dict[str, Values],
    line: Callable[[Texts], str],
    result: Callable[[Texts, int], list[Line]],
    submit: Submit,
) -> Form:
    """Choosing a name that exists fills the form with it, to be edited."""
    form = Form(shell, title, entries, result, lambda texts: submit(line(texts)))
    by_folded_name, loaded = {fold(name): values for name, values in known.items()}, [""]
    entries[0].options = lambda texts: list(known)

    def load(entry: Entry) -> None:
        name = fold(entries[0].editor.text.strip())
        if entry is entries[0] and name in by_folded_name and name != loaded[0]:
            loaded[0] = name
            for each in entries[1:]:
                untouched = each.editor.text == each.text
                each.text = written(by_folded_name[name].get(each.name))
                if untouched:
                    each.editor.set(each.text)

    form.on_leave = load
    load(entries[0])
    return form


def attack_form(shell: Shell, session: Session, owners: Sequence[Combatant], name: str, submit: Submit) -> Form:
    fields = session.fight.game.ability_fields.values()
    entries = [name_entry("a new ability, or one to edit", name), *entries_for(session, fields, {}, owners)]
    who = ",".join(quote(each.name) for each in owners)

    def line(texts: Texts) -> str:
        return f"weapon {who} {quoted_name(texts)} {assignments(texts, entries, only_changed=False)}"

    def result(texts: Texts, width: int) -> list[Line]:
        fight = session.rehearse(line(texts))
        attacks = (fight.find(owners[0].id) or owners[0]).sheet.attacks
        return flow((plain(describing.ability(fight.game, each), "accent") for each in attacks), width)

    known = {each.name: each.fields for each in owners[0].sheet.attacks}
    return _named_form(
        shell, f"An ability for {', '.join(each.name for each in owners)}", entries, known, line, result, submit
    )


def defined_item(session: Session, line: str) -> Item:
    """The item that a `gear` line would define."""
    name = session.parse(line).args["name"]
    return equipment.available(session.rehearse(line))[fold(name)]


def item_form(shell: Shell, session: Session, name: str, submit: Submit) -> Form:
    game, scope = session.fight.game, session.scope()
    entries = [name_entry("a new item, or one to edit", name)]
    entries += entries_for(session, commands(game)["gear"].fields.values(), {})

    def line(texts: Texts) -> str:
        return f"gear {quoted_name(texts)} {assignments(texts, entries, only_changed=False)}"

    def result(texts: Texts, width: int) -> list[Line]:
        return paragraphs(game.describe_item(defined_item(session, line(texts))), width)

    items = [*(each for each in scope.items.values() if each not in game.catalogue or fold(each.name) == fold(name))]
    items += filter(None, [session.library.item(name)] if fold(name) not in scope.items else [])
    return _named_form(shell, "An item", entries, {each.name: each.fields for each in items}, line, result, submit)


def effect_form(shell: Shell, session: Session, name: str, submit: Submit) -> Form:
    game = session.fight.game
    entries = [name_entry("a new effect, or one to edit", name), *entries_for(session, game.effect_fields.values(), {})]

    def line(texts: Texts) -> str:
        return f"effect {quoted_name(texts)} {assignments(texts, entries, only_changed=False)}"

    def result(texts: Texts, width: int) -> list[Line]:
        return paragraphs(describing.effect(game, session.rehearse(line(texts)).effects[-1]), width)

    kept = session.library.effect(name)
    return _named_form(shell, "An effect", entries, {kept.name: kept.fields} if kept else {}, line, result, submit)
