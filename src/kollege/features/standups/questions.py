"""Which question asks for blockers, and which answers to it report one."""

import re
from collections.abc import Sequence

from kollege.core.text import fold

MAX_QUESTIONS = 10

_ABOUT_BLOCKERS = re.compile(r"block|imped|obstacle|stuck|in (the|your) way|hinder|im weg|halt dich .*auf|hakt")
_NO = r"no|none|nope|nothing|not really|n a|na|all good|nein|nee?|nichts|nix|kein(e[rs]?|s)?|alles gut"
_BLOCKERS = r"blockers?|blocking( me)?|impediments?|blockaden?|hindernisse"
_FOR_NOW = (
    r"at the moment|right now|for now|so far|today|currently"
    r"|aktuell|derzeit|momentan|im moment|zur ?zeit|gerade|heute|bisher|bislang"
)
_NOTHING = re.compile(rf"((({_NO})( ({_BLOCKERS}))?|{_FOR_NOW}) )*")


def guess_blocker(questions: Sequence[str]) -> int | None:
    return next((place for place, question in enumerate(questions) if _ABOUT_BLOCKERS.search(fold(question))), None)


def reports_blocker(answer: str) -> bool:
    """Not so an empty answer, a dash or a mere "nothing so far"."""
    return len(answer) > 40 or not _NOTHING.fullmatch("".join(f"{word} " for word in re.findall(r"\w+", fold(answer))))
