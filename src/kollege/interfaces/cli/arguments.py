"""Turn `key=value` words into a tool's arguments."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from kollege.interfaces.cli.output import CommandError

Schema = Mapping[str, Any]


def split_pairs(words: Iterable[str]) -> dict[str, list[str]]:
    """Each key's values, in order."""
    given: dict[str, list[str]] = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not (key and equals):
            raise CommandError("invalid", f"'{word[:80]}' is not key=value. Quote a value that has spaces.")
        given.setdefault(key, []).append(value)
    return given


def typed_arguments(given: Mapping[str, list[str]], parameters: Mapping[str, Schema]) -> dict[str, Any]:
    """Only lists need making. The server reads numbers, switches and objects from text, as it does for any client."""
    arguments: dict[str, Any] = {}
    for key, texts in given.items():
        parameter = parameters.get(key, {})
        schema = parameter.get("anyOf", [parameter])[0]
        if schema.get("type") == "array":
            arguments[key] = _list(texts, schema.get("items", {}))
        elif len(texts) > 1 and key in parameters:
            raise CommandError("invalid", f"{key}: takes one value, but is given {len(texts)} times.", field=key)
        else:
            arguments[key] = texts[0]
    return arguments


def _list(texts: list[str], item: Schema) -> list[Any]:
    if len(texts) == 1:
        with suppress(ValueError, RecursionError):
            if isinstance(whole := json.loads(texts[0], parse_constant=str), list):
                return whole
        # `ben,cleo` is two names, but `Done, mostly` is one sentence.
        if item.get("type") != "object" and not any(character.isspace() for character in texts[0]):
            return [text for text in texts[0].split(",") if text]
    return texts
