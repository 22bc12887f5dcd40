"""Notices about someone's week or year. Each is recorded, so that it is given once."""

from typing import Any

from sqlalchemy import true

from kollege.core.language import Language, pick
from kollege.core.site import Transaction
from kollege.features.inbox.items import add_item
from kollege.features.inbox.notices import NOTICES
from kollege.features.inbox.sources import Source, Summary, register
from kollege.features.time_clock.calculation.days import Day
from kollege.features.time_clock.requests import viewer_is_employer
from kollege.features.time_clock.tables import time_notices


def _summarize(item: Any, language: Language) -> Summary:
    en, de, page = {
        "time_vacation_lapsing": ("reminds you of your vacation", "erinnert dich an deinen Urlaub", "time/vacation"),
        "time_carry_over": ("asks for vacation to carry over", "fragt nach dem Resturlaub", "time/vacation/team"),
        "time_student_hours": ("has worked over 20 hours", "hat über 20 Stunden gearbeitet", "time"),
        "time_student_in_team": ("has worked over 20 hours", "hat über 20 Stunden gearbeitet", "time/team"),
    }[item["kind"]]
    return Summary(pick(language, en, de=de), item["notice"], page)


TO_OWNER = register(Source("time_own", "time_clock", lambda _: true(), NOTICES.describe, summarize=_summarize))
# Whoever loses the role loses these items too.
TO_EMPLOYER = register(Source("time_team", "time_clock", viewer_is_employer, NOTICES.describe, summarize=_summarize))


def record_once(
    tx: Transaction, account_id: int, user_id: int, kind: str, first_day: Day, days: float | None = None
) -> bool:
    """False if it has been given before."""
    key = {"account_id": account_id, "user_id": user_id, "kind": kind, "first_day": first_day}
    return tx.insert_if_new(time_notices, **key, days=days, at=tx.now)


def send(
    tx: Transaction, account_id: int, user_id: int, source: Source, kind: str, sender_id: int, en: str, *, de: str
) -> None:
    add_item(
        tx,
        account_id,
        user_id,
        kind,
        source=source,
        source_id=None,
        conversation=f"time:{user_id}/0",
        sender_id=sender_id,
        waker_id=user_id,
        details={"en": en, "de": de},
    )
