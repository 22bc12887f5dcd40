"""Comparing and shortening users' text."""

import re
import unicodedata

# Only the Latin, Greek and Cyrillic accents: in other scripts a combining mark makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """Drop case and accents: `Müller` gives `muller`, and `Straße` gives `strasse`."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))


def name_key(name: str) -> str:
    """Two names that differ only in case or in their Unicode form are the same name."""
    return unicodedata.normalize("NFKC", name).casefold()


def quoted(text: str) -> str:
    """A user's value as an error message repeats it."""
    return f"'{text}'" if len(text) <= 80 else f"'{text[:80]}…'"
