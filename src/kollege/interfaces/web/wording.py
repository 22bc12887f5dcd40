"""Refusals as a person reads them."""

from typing import Any

from kollege.core.errors import Refusal


def word_for_people(refusal: Refusal, arguments: dict[str, Any] | None = None) -> None:
    """Also name the field that holds what was refused, which a lookup cannot know."""
    refusal.messages = refusal.plain
    for name, value in (arguments or {}).items():
        if refusal.subject and refusal.subject in (value if isinstance(value, list) else [value]):
            refusal.details.setdefault("field", name)
