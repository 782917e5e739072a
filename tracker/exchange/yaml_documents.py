"""YAML from a note, read so that it cannot grow without bound. Every scalar is text."""

from typing import Any

from ruamel.yaml import YAML, tokens
from ruamel.yaml.error import YAMLError

from rules.errors import Refusal

_DEEPEST = 20


def read_documents(first_line: int, body: str) -> list[Any]:
    try:
        depth = 0
        for token in YAML(typ="base").scan(body):
            depth += isinstance(token, tokens.FlowSequenceStartToken | tokens.FlowMappingStartToken)
            depth -= isinstance(token, tokens.FlowSequenceEndToken | tokens.FlowMappingEndToken)
            if isinstance(token, tokens.AliasToken) or depth > _DEEPEST:
                raise Refusal(f"the block at line {first_line} uses YAML aliases or deep nesting; write it out plainly")
        return [each for each in YAML(typ="base").load_all(body) if each]
    except (YAMLError, RecursionError, TypeError, ValueError, AssertionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or "it cannot be read"
        raise Refusal(f"line {first_line + (mark.line if mark else 0)} is not valid YAML: {problem}") from None
