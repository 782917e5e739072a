"""Notes for Obsidian's Initiative Tracker: YAML in `encounter` fences."""

import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, tokens
from ruamel.yaml.error import YAMLError

from rules.errors import Refusal, quoted
from tracker.exchange.rows import Contents, Encounter, Row

_LONGEST_YAML = 100_000
_DEEPEST = 20
_OPENING = re.compile(r"([\s>]*)(`{3,}|~{3,})\s*encounter(?:-table)?\s*", re.IGNORECASE)
_LINK = re.compile(r"\[\[([^\[\]\n]{1,200})\]\]")
_MASKED_LINK = re.compile(r"⟦(.*?)⟧(.*)", re.DOTALL)
_COUNT = re.compile(r"[0-9]+|[0-9]*d[0-9]+(?:\s*[+-]\s*[0-9]+)?", re.IGNORECASE)
_POSITIONS = ("hp", "ac", "init_bonus", "xp")
_FLAGS = {"hidden": "hidden", "friend": "party", "friendly": "party", "ally": "party"}
_KEYS = {"mod": "init_bonus", "modifier": "init_bonus", **_FLAGS}


def read_note(text: str) -> Contents:
    fences = list(_fences(text))
    if sum(len(body) for _, body in fences) > _LONGEST_YAML:
        raise Refusal(f"its encounter blocks hold more than {_LONGEST_YAML:,} characters; split the note")
    encounters: list[Encounter] = []
    for line, body in fences:
        for document in _documents(line, body):
            encounter = _encounter(line, document)
            if encounter.rows or encounter.faults:
                encounter.name = encounter.name or f"Encounter {len(encounters) + 1}"
                encounters.append(encounter)
    if not encounters:
        raise Refusal("it has no encounter block with creatures in it")
    for encounter in encounters if "`encounter:" in text else ():
        encounter.remarks.append("Not carried over: the note's inline `encounter:` lines.")
    return Contents(encounters, usual_game="d20")


def _fences(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(text.splitlines(), 1)
    for number, line in lines:
        if opening := _OPENING.fullmatch(line[:200]):
            body = []
            for _, inner in lines:
                inner = inner.removeprefix(opening[1])  # a block may stand in a callout
                if inner.strip(" >").startswith(opening[2]):
                    break
                body.append(inner.replace("\xa0", " ").expandtabs(4))
            yield number, "\n".join(body)


def _documents(line: int, body: str) -> list[dict[str, Any]]:
    body = _LINK.sub(r"⟦\1⟧", body)  # to YAML, a link would be a list in a list
    try:
        depth = 0
        for token in YAML(typ="base").scan(body):
            depth += isinstance(token, tokens.FlowSequenceStartToken | tokens.FlowMappingStartToken)
            depth -= isinstance(token, tokens.FlowSequenceEndToken | tokens.FlowMappingEndToken)
            if isinstance(token, tokens.AliasToken) or depth > _DEEPEST:
                raise Refusal(f"the block at line {line} uses YAML aliases or deep nesting; write it out plainly")
        documents = [each for each in YAML(typ="base").load_all(body) if each]
    except (YAMLError, RecursionError, TypeError, ValueError, AssertionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or "it cannot be read"
        raise Refusal(f"line {line + (mark.line + 1 if mark else 0)} is not valid YAML: {problem}") from None
    if not all(isinstance(each, dict) for each in documents):
        raise Refusal(f"the block at line {line} should hold keys such as name: and creatures:")
    return [{str(key).lower(): value for key, value in each.items()} for each in documents]


def _listed(value: Any) -> list[Any]:
    return [each for each in (value if isinstance(value, list) else [value]) if each]


def _encounter(line: int, document: dict[str, Any]) -> Encounter:
    encounter = Encounter(_names(document.pop("name", ""))[1])
    for number, entry in enumerate(_listed(document.pop("creatures", None)), 1):
        row = Row(f"block at line {line}, creature {number}")
        _read_creature(row, entry)
        if not any(cell.key == "name" for cell in row.cells):
            encounter.faults.append(f"{row.place}: it has no name; a name with a colon in it needs quotes.")
            continue
        encounter.rows.append(row)
    players = document.pop("players", None)
    if str(players).lower() in ("true", "all"):
        encounter.remarks.append("The note names no players; add them, or use bring.")
    elif str(players).lower() not in ("false", "none"):
        for name in players.split(",") if isinstance(players, str) and players else _listed(players):
            row = Row(f"block at line {line}, players")
            _read_name(row, name)
            row.put("party", "yes")
            encounter.rows.append(row)
    for key, value in document.items():
        if value:
            advice = "; its members are not in the note, so add them or use bring" if key == "party" else ""
            encounter.remarks.append(f"Not carried over: {key} {quoted(str(value))}{advice}.")
    return encounter


def _read_creature(row: Row, entry: Any) -> None:
    if isinstance(entry, dict) and len(entry) == 1 and _COUNT.fullmatch(str(next(iter(entry)))):
        ((count, entry),) = entry.items()
        row.put("count", count)
    if isinstance(entry, dict):
        values = {str(key).lower(): value for key, value in entry.items()}
        creature, name = values.pop("creature", ""), values.pop("name", "")
        row.like = _names(creature or name)[0]
        row.put("name", _names(name or creature)[1])
        for key, value in values.items():
            row.put(_KEYS.get(key, key), value, key)
        return
    if isinstance(entry, str):
        link = _MASKED_LINK.fullmatch(entry)
        entry = [f"⟦{link[1]}⟧", *link[2].split(",")[1:]] if link else entry.split(",")
    name, *rest = entry or [""]
    _read_name(row, name)
    positions = iter(_POSITIONS)
    for value in (str(each).strip() for each in rest):
        if value.lower() in _FLAGS:
            row.put(_FLAGS[value.lower()], "yes")
        else:
            row.put(next(positions, "extra"), value)


def _read_name(row: Row, name: Any) -> None:
    row.like, shown = _names(name)
    row.put("name", shown)


def _names(name: Any) -> tuple[str, str]:
    """The library's name and the one to show."""
    if isinstance(name, list) and name:
        return _names(name[0])[0], _names(name[-1])[1]
    text = str(name or "").strip()
    if not (link := _MASKED_LINK.fullmatch(text)):
        return text, text
    if "|" in link[1]:
        shown = link[1].rpartition("|")[2].strip()
        return shown, shown
    kept, _, shown = link[1].partition(",")
    return kept.strip(), (shown or kept).strip()
