"""Printing for scripts."""

import orjson


def print_json(value: object) -> None:
    print(orjson.dumps(value).decode(), flush=True)
