"""Turn `key=value` words into a tool's arguments, typed by its schema."""

import json
from collections.abc import Iterable, Mapping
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
    """What does not fit its type stays text, so that the server refuses it as it would for any client."""
    arguments: dict[str, Any] = {}
    for key, texts in given.items():
        schema = parameters.get(key, {"type": "string"})
        if {"type": "null"} in schema.get("anyOf", ()):
            if texts == [""]:  # `null` may be a name or a text.
                arguments[key] = None
                continue
            schema = schema["anyOf"][0]
        if schema.get("type") == "array":
            arguments[key] = _list(texts, schema.get("items", {}))
        elif len(texts) > 1 and key in parameters:
            raise CommandError("invalid", f"{key}: takes one value, but is given {len(texts)} times.", field=key)
        else:
            arguments[key] = _value(texts[0], schema)
    return arguments


def _list(texts: list[str], item: Schema) -> list[Any]:
    if len(texts) == 1:
        if isinstance(whole := _json_or_text(texts[0]), list):
            return whole
        # `ben,cleo` is two names, but `Done, mostly` is one sentence.
        if item.get("type") != "object" and not any(character.isspace() for character in texts[0]):
            texts = [text for text in texts[0].split(",") if text]
    return [_value(text, item) for text in texts]


def _value(text: str, schema: Schema) -> Any:
    takes_text = any(choice.get("type") == "string" for choice in schema.get("anyOf", [schema]))
    return text if takes_text else _json_or_text(text)


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text
