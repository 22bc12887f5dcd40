"""The two languages, and which one a request asks for."""

import re
from typing import Literal

Language = Literal["en", "de"]

_RANGE = re.compile(r"\s*(en|de)(?:-[\w-]+)?\s*+(?:;\s*q=([01](?:\.\d{0,3})?))?\s*", re.IGNORECASE)


def accepted_language(header: str | None) -> Language:
    """The better of German and English in an Accept-Language header. English if it names neither."""
    ranges = [match for part in (header or "").split(",") if (match := _RANGE.fullmatch(part))]
    wanted = [(float(match[2] or 1), match[1].lower()) for match in ranges]
    quality, best = max(wanted, key=lambda choice: choice[0], default=(0.0, "en"))
    return "de" if best == "de" and quality > 0 else "en"


def pick(language: Language, en: str, *, de: str) -> str:
    return de if language == "de" else en
