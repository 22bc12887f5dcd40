"""Which question asks for blockers, and which answers to it report one."""

import re
from collections.abc import Sequence

from kollege.core.text import fold

MAX_QUESTIONS = 10

_ABOUT_BLOCKERS = re.compile(r"block|imped|obstacle|stuck|in (the|your) way|hinder|im weg|halt dich .*auf|hakt")
_NOTHING = re.compile(
    r"(no|none|nope|nothing|n a|na|nein|nee?|nichts|nix|kein(e[rs]?|s)?)?( (blockers?|blockaden?|hindernisse))?"
)


def guess_blocker(questions: Sequence[str]) -> int | None:
    return next((place for place, question in enumerate(questions) if _ABOUT_BLOCKERS.search(fold(question))), None)


def reports_blocker(answer: str) -> bool:
    """Not so an empty answer, a dash or a bare "none"."""
    return len(answer) > 40 or not _NOTHING.fullmatch(" ".join(re.findall(r"\w+", fold(answer))))
