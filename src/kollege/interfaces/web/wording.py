"""Refusals as a person reads them. The next step that they name is often a call, which helps only a program."""

import re
from collections.abc import Container

from kollege.core.errors import Refusal

# What a user wrote stands in quotation marks, and may look like anything.
_QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*")"""
_SENTENCE = re.compile(rf"(?:{_QUOTED}|.)+?(?:[.?](?= )|$)", re.DOTALL)
_PARAMETER = re.compile(r"[a-z]+_(?:ids?|key|url|cursor)")


def word_for_people(refusal: Refusal, tools: Container[str]) -> None:
    """Drop the sentences after the first that name a tool or a parameter."""

    def is_for_programs(sentence: str) -> bool:
        words = re.findall(r"(?<![@#\w.-])\w+", re.sub(_QUOTED, "", sentence))
        return any(
            _PARAMETER.fullmatch(word) or (word in tools and ("_" in word or word == "whoami")) for word in words
        )

    for language, message in refusal.messages.items():
        cause, *advice = _SENTENCE.findall(message)
        refusal.messages[language] = cause + "".join(sentence for sentence in advice if not is_for_programs(sentence))
