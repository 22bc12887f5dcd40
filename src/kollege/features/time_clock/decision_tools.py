"""Deciding and cancelling requests, and recording an absence without one."""

from datetime import date

from pydantic_core import to_json

from kollege.core.actor import Actor
from kollege.core.clock import MINUTE
from kollege.core.errors import Conflict, Forbidden
from kollege.core.fields import AccountInput
from kollege.core.operation import operation
from kollege.core.site import Transaction
from kollege.db.query import Row
from kollege.features.inbox.items import withdraw
from kollege.features.time_clock.access import find_employee, is_employer
from kollege.features.time_clock.booking import delete_entry, write_entry
from kollege.features.time_clock.calculation.days import iso
from kollege.features.time_clock.calculation.work import Times
from kollege.features.time_clock.entries import Content, find_entry, is_forgotten, times_of
from kollege.features.time_clock.entry_tools import require_possible
from kollege.features.time_clock.fields import Note
from kollege.features.time_clock.history import announce, keep_change
from kollege.features.time_clock.locks import require_unlocked
from kollege.features.time_clock.notices import tell
from kollege.features.time_clock.plans import plan_of
from kollege.features.time_clock.request_tools import (
    REQUEST_REPLAY,
    AbsenceInput,
    RequestResult,
    add_absence,
    request_result,
)
from kollege.features.time_clock.requests import REQUESTS, Status, employers_of, find_request, may_decide
from kollege.features.time_clock.tables import time_entries, time_requests

_GERMAN = {"approved": "genehmigt", "rejected": "abgelehnt", "cancelled": "storniert"}


class AboutRequest(AccountInput):
    request_id: str
    """From time_list_requests or the inbox."""
    note: Note | None = None
    """Kept with the request, and shown to the person who made it."""


class Decide(AboutRequest):
    approve: bool
    """False rejects it."""


@operation("Decide Time Request", module="time_clock", profile="full", role="employer", writes=True)
def time_decide_request(tx: Transaction, actor: Actor, args: Decide) -> RequestResult:
    """Approve or reject a correction or an absence. An approved one takes effect at once. You can decide your own
    only if the account has no other employer."""
    request = find_request(tx, actor, args.request_id)
    _require_status(request, "pending")
    if not may_decide(actor, employers_of(tx, actor.account.id), request):
        raise Forbidden(
            "Another employer must decide this request, since it is your own or that of the person you act for.",
            de="Über deinen eigenen Antrag muss ein anderer Arbeitgeber entscheiden.",
        )
    if args.approve and request.type == "correction":
        _correct(tx, actor, request)
    elif args.approve:
        _grant(tx, actor, request, args.note)
    return _close(tx, actor, request, "approved" if args.approve else "rejected", args.note)


@operation("Cancel Time Request", module="time_clock", profile="full", writes=True, destructive=True)
def time_cancel_request(tx: Transaction, actor: Actor, args: AboutRequest) -> RequestResult:
    """Take back your pending request, or an approved absence that has not begun. An employer can cancel anyone's
    absence, also a past one."""
    request = find_request(tx, actor, args.request_id)
    if request.status == "approved" and request.type != "correction":
        today = plan_of(tx, actor.account.id, request.user_id).day_at(tx.now // MINUTE)
        if request.first_day <= today and not is_employer(actor):
            raise Forbidden(
                "This absence has begun, so only an employer can cancel it.",
                de="Diese Abwesenheit hat schon begonnen. Nur ein Arbeitgeber kann sie stornieren.",
            )
        require_unlocked(tx, actor.account.id, request.first_day, request.last_day)
        before = _absence(request)
        keep_change(tx, actor, request.user_id, "absence_cancelled", request.public_id, before=before, reason=args.note)
    else:
        _require_status(request, "pending")
    return _close(tx, actor, request, "cancelled", args.note)


class SetAbsence(AbsenceInput):
    user_id: str
    """Who is absent."""


@operation("Set Absence", module="time_clock", profile="full", role="employer", writes=True, replay=REQUEST_REPLAY)
def time_set_absence(tx: Transaction, actor: Actor, args: SetAbsence) -> RequestResult:
    """Record an approved absence for someone, such as a person who has called in sick. They are told."""
    request = add_absence(tx, actor, find_employee(tx, actor, args.user_id).user_id, args)
    _grant(tx, actor, request, None)
    return _close(tx, actor, request, "approved", None)


def _require_status(request: Row, status: Status) -> None:
    if request.status != status:
        raise Conflict(
            f"This request is already {request.status}.", de=f"Dieser Antrag ist schon {_GERMAN[request.status]}."
        )


def _correct(tx: Transaction, actor: Actor, request: Row) -> None:
    if request.entry is None:
        write_entry(tx, actor, request.user_id, None, Content.read(request.after), request.reason)
        return
    before = Content.read(request.before)
    entry = tx.get(time_entries, public_id=request.entry) and find_entry(tx, actor, request.entry)
    if entry is None or _is_outdated(before.times, times_of(entry)):
        raise Conflict(
            "The entry has been changed or deleted since this was requested. Reject the request.",
            de="Der Eintrag wurde seit dem Antrag geändert oder gelöscht. Lehne den Antrag ab.",
        )
    if request.after is None:
        delete_entry(tx, actor, entry, request.reason)
    else:
        after = Content.read(request.after)
        label = Content.of(entry).label if after.label == before.label else after.label
        times = after.times
        if times.clock_out is None:  # Only the start was asked for. All that has been stamped since stays.
            times = times_of(entry)._replace(clock_in=times.clock_in)
            _require_still_possible(entry, times, tx.now)
        write_entry(tx, actor, request.user_id, entry, Content(times, label), request.reason)


def _require_still_possible(entry: Row, times: Times, now: int) -> None:
    if times.is_stale(now) or is_forgotten(entry, now):
        raise Conflict(
            "The entry has been open for more than 16 hours. Give it an end with time_set_entry first.",
            de="Der Eintrag ist seit über 16 Stunden offen. Gib ihm zuerst ein Ende.",
        )
    require_possible(times, now)


def _is_outdated(before: Times, current: Times) -> bool:
    """An entry that was still open may have been stamped since."""
    return before != current if before.clock_out else before.clock_in != current.clock_in


def _grant(tx: Transaction, actor: Actor, request: Row, note: str | None) -> None:
    require_unlocked(tx, actor.account.id, request.first_day, request.last_day)
    after, reason = _absence(request), note or request.reason
    keep_change(tx, actor, request.user_id, "absence_added", request.public_id, after=after, reason=reason)


def _absence(request: Row) -> str:
    dates = {"start_date": iso(request.first_day), "end_date": iso(request.last_day)}
    return to_json({"type": request.type, **dates, "half_day": request.half_day}).decode()


def _close(tx: Transaction, actor: Actor, request: Row, status: Status, note: str | None) -> RequestResult:
    decision = {"decided_by": actor.user.id, "decided_at": tx.now, "decision_note": note}
    tx.update(time_requests, {"id": request.id}, status=status, **decision)
    withdraw(tx, actor.account.id, REQUESTS, request.id)
    announce(tx, actor.account.id, request.user_id)
    day = date.fromordinal(request.first_day)
    en, de = ("correction for", "Korrektur zum") if request.type == "correction" else ("absence from", "Abwesenheit ab")
    en, de = f"Your {en} {day} was {status}.", f"Deine {de} {day:%d.%m.%Y} wurde {_GERMAN[status]}."
    tell(tx, actor, request.user_id, "time_decided", en, de=de)
    return request_result(tx, actor, request.public_id)
