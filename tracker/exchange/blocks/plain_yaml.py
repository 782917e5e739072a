"""A quick reader for YAML that is written plainly. The library takes 15 ms a stat block, which a vault cannot afford.

Every scalar is text, as with the library's base loader, and whatever is unusual is left to the library.
"""

import re
from typing import Any

import orjson

_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""
_KEY = re.compile(rf"({_QUOTED}|\w[^:#]{{0,80}}?) *:(?: +|$)")
_WHOLLY_QUOTED = re.compile(_QUOTED)
_FLOW_ITEM = re.compile(rf""" *({_QUOTED}|[^\s,\[\]{{}}:#"'&*!][^,\[\]{{}}:#]*) *(?:,|$)""")
_TAG = re.compile(r"!!(?:int|float|str|bool) +")
_DEEPEST = 20


class Unusual(Exception):
    pass


def load(text: str) -> Any:
    reader = _Reader(text)
    document = reader.node(depth=0) if reader.lines else None
    if reader.lines:
        raise Unusual
    return document


class _Reader:
    def __init__(self, text: str) -> None:
        stripped = ((line.lstrip(" "), len(line)) for line in text.split("\n"))
        # Each line's indent and words, the last first.
        self.lines = [(length - len(words), words.rstrip()) for words, length in stripped if words.strip()][::-1]
        self._has_gaps = "\n\n" in text.strip()

    def node(self, depth: int) -> Any:
        if depth > _DEEPEST:
            raise Unusual
        indent, words = self.lines[-1]
        return self._list(indent, depth) if words.startswith("- ") else self._mapping(indent, depth)

    def _list(self, indent: int, depth: int) -> list[Any]:
        items = []
        while self.lines and self.lines[-1][0] == indent and self.lines[-1][1].startswith("- "):
            words = self.lines.pop()[1]
            item = words[2:].lstrip(" ")
            if _KEY.match(item) or item.startswith("- "):
                self.lines.append((indent + len(words) - len(item), item))
                items.append(self.node(depth + 1))
            else:
                items.append(self._value(item, indent))
        return items

    def _mapping(self, indent: int, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while self.lines and self.lines[-1][0] == indent:
            words = self.lines.pop()[1]
            if words.startswith("#"):
                continue
            if not (key := _KEY.match(words)):
                raise Unusual
            if rest := words[key.end() :]:
                mapping[_scalar(key[1])] = self._value(rest, indent)
            elif self.lines and (self.lines[-1][0] > indent or self._is_item_at(indent)):
                mapping[_scalar(key[1])] = self.node(depth + 1)
            else:
                mapping[_scalar(key[1])] = ""
        return mapping

    def _is_item_at(self, indent: int) -> bool:
        return self.lines[-1][0] == indent and self.lines[-1][1].startswith("- ")

    def _value(self, first: str, indent: int) -> Any:
        parts = [first]
        while self.lines and self.lines[-1][0] > indent:
            parts.append(self.lines.pop()[1])
        if len(parts) > 1 and self._has_gaps and first[0] in "|>":
            raise Unusual  # its blank lines count
        if first in ("|", "|-", ">", ">-"):
            return ("\n" if first[0] == "|" else " ").join(parts[1:])
        text = "\n".join(parts)
        if first.startswith('"'):
            text = text.replace("\\\n\\ ", " ").replace("\\\n", "")
        text = text.replace("\n", " ")
        return _flow_list(text) if text.startswith("[") else _scalar(text)


def _flow_list(text: str) -> list[str]:
    if not text.endswith("]"):
        raise Unusual
    inner, items, position = text[1:-1].strip(), [], 0
    while position < len(inner):
        if not (item := _FLOW_ITEM.match(inner, position)):
            raise Unusual
        items.append(_scalar(item[1].strip()))
        position = item.end()
    return items


def _scalar(text: str) -> str:
    if tag := _TAG.match(text):
        text = text[tag.end() :]
    if text[0] == '"':
        try:
            return str(orjson.loads(text))
        except orjson.JSONDecodeError:
            raise Unusual from None
    if text[0] == "'" and _WHOLLY_QUOTED.fullmatch(text):
        return text[1:-1].replace("''", "'")
    if text[0] in "'&*!|>{[#%@`" or " #" in text:
        raise Unusual
    return text
