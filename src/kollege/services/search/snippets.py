"""The part of a text that a hit shows, and what has matched in it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kollege.core.text.plain import fold
from kollege.core.text.words import spaced, split
from kollege.services.search.phrases import MAX_LOOKED_UP, Phrase

SNIPPET_CHARACTERS = 240
LEAD_CHARACTERS = 60
# How far a cut moves so as not to fall inside a word.
SLACK_CHARACTERS = 20
# So much of a phrase is looked for.
SOUGHT_CHARACTERS = 40
# A long text is searched in stretches, which overlap by a snippet's length.
STRETCH_CHARACTERS = 1_000
MAX_MATCHED = 200

# Each character of Latin-1 as it is in a skeleton, but for the ß.
_LETTERS = [fold(chr(byte)) for byte in range(256)]
_FOLDED = bytes(ord(letter[0]) if letter[0].isascii() else 0 for letter in _LETTERS)
_DROPPED = bytes(byte for byte, letter in enumerate(_LETTERS) if letter == "e" or not letter.isalnum())
# Those beyond it that may fold to ASCII: with other accents, as ligatures, and in full width.
_OTHER_LATIN = re.compile("[\u0100-\u024f\u1e00-\u1eff\ufb00-\ufb06\uff10-\uff5a]")


def snippet(text: str, phrases: Sequence[Phrase]) -> str:
    if len(text) <= SNIPPET_CHARACTERS:
        return text
    start = min(max(_best_position(text, phrases[:MAX_LOOKED_UP]) - LEAD_CHARACTERS, 0), len(text) - SNIPPET_CHARACTERS)
    end = start + SNIPPET_CHARACTERS
    if start:
        start = max(start, text.find(" ", start - 1, start + SLACK_CHARACTERS) + 1)
    if end < len(text) and (space := text.rfind(" ", end - SLACK_CHARACTERS, end + 1)) > 0:
        end = space
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"


def matched(snippets: Iterable[str], phrases: Sequence[Phrase]) -> list[str]:
    """The whole words in which the phrases are found."""
    words = "".join(spaced(split(text)) for text in snippets)
    found = (
        words[words.rfind(" ", 0, start) + 1 : words.find(" ", end)][:SNIPPET_CHARACTERS]
        for phrase in phrases[:MAX_LOOKED_UP]
        for start, end in phrase.places_in(words)
    )
    return list(dict.fromkeys(found))[:MAX_MATCHED]


def _best_position(text: str, phrases: Sequence[Phrase]) -> int:
    """That of the longest phrase that the text has."""
    cut: dict[int, str] = {}
    for phrase, offset in _where_to_look(text, [_beginning(phrase) for phrase in phrases]):
        stretch = _stretch(text, offset)
        words = cut[offset] = cut.get(offset) or spaced(split(stretch))
        # A stretch may begin or end within a word, and its neighbour then has that whole.
        begins_whole, ends_whole = (_is_between_words(text, edge) for edge in (offset, offset + len(stretch)))
        for start, end in phrase.places_in(words):
            if (begins_whole or start > 1) and (ends_whole or end < len(words) - 1):
                return offset + _position(stretch, words, start, end)
    return 0


def _where_to_look(text: str, phrases: Sequence[Phrase]) -> Iterator[tuple[Phrase, int]]:
    """Cutting a megabyte into words takes long. So first the stretches that a rough and quick look finds promising."""
    offsets = range(0, len(text), STRETCH_CHARACTERS)
    rough: dict[int, bytes] = {}
    for phrase in phrases:
        skeleton = phrase.skeleton.encode()
        for offset in offsets:
            if offset not in rough:
                rough[offset] = _rough_skeleton(_stretch(text, offset))
            if len(offsets) == 1 or not skeleton.isascii() or skeleton in rough[offset]:
                yield phrase, offset
    yield from ((phrase, offset) for phrase in phrases for offset in offsets)


def _rough_skeleton(text: str) -> bytes:
    latin = text.encode("latin-1", "ignore")
    if len(latin) < len(text) and _OTHER_LATIN.search(text):
        latin = fold(text).encode("latin-1", "ignore")
    return latin.replace(b"\xdf", b"ss").translate(_FOLDED, _DROPPED)


def _stretch(text: str, offset: int) -> str:
    return text[offset : offset + STRETCH_CHARACTERS + SNIPPET_CHARACTERS]


def _is_between_words(text: str, position: int) -> bool:
    """Only where ASCII makes that certain: accents and soft hyphens are no letters, and yet part no words."""
    beside = text[position - 1 : position + 1]
    return position in (0, len(text)) or any(each.isascii() and not each.isalnum() for each in beside)


def _beginning(phrase: Phrase) -> Phrase:
    if phrase.meanings or len(phrase.needle) <= SOUGHT_CHARACTERS:
        return phrase
    return Phrase(tuple(phrase.needle[:SOUGHT_CHARACTERS].split()), is_open=True)


def _position(text: str, words: str, start: int, end: int) -> int:
    """Where in `text` the match lies that its `words` have there. Its first word is as often in both before it."""
    first = words[start:end].partition(" ")[0]
    folded = _folded(text)
    earlier = words.count(first, 0, start)
    return _before_folding(text, len(folded) - len(folded.split(first, earlier + 1)[-1]) - len(first))


def _before_folding(text: str, position: int) -> int:
    """Where in `text` a position of `_folded(text)` lies. Folding changes lengths: ß becomes ss."""
    if len(_folded(text[:position])) == position < len(text):
        return position
    low, high = 0, len(text)
    while high - low > 1:
        middle = (low + high) // 2
        length = len(_folded(text[low:middle]))
        if length <= position:
            low, position = middle, position - length
        else:
            high = middle
    return low


def _folded(text: str) -> str:
    return fold(text).replace("\N{SOFT HYPHEN}", "")
