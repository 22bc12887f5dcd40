"""Loading timesheets, with the same few queries for one person and for hundreds. It checks nobody's permission."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cached_property

from pydantic_core import from_json
from sqlalchemy import BigInteger, ClauseElement, cast, func, select

from kollege.core.actor import ACCOUNT
from kollege.core.clock import MINUTE
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import among, among_rows, integer, integer_rows
from kollege.modules.time_clock.calculation.absences import Absence
from kollege.modules.time_clock.calculation.days import Day
from kollege.modules.time_clock.calculation.students import monday_of
from kollege.modules.time_clock.calculation.timesheet import LOOK_AHEAD, LOOK_BACK, Timesheet
from kollege.modules.time_clock.calculation.work import Span, Times
from kollege.modules.time_clock.schedules.plans import absences_of, plans_of
from kollege.modules.time_clock.tables import time_entries


class Sheets(dict[int, Timesheet]):
    """By user. With `workspace_id`, they hold only the work for that workspace."""

    def __init__(
        self,
        tx: Transaction,
        account_id: int,
        user_ids: Collection[int],
        first: Day,
        last: Day,
        workspace_id: int | None = None,
    ) -> None:
        self._tx, self._account_id = tx, account_id
        work: defaultdict[int, dict[Day, list[Span]]] = defaultdict(dict)
        elsewhere: defaultdict[int, dict[Day, list[Span]]] = defaultdict(dict)
        plans, since = plans_of(tx, account_id, user_ids), first - LOOK_BACK
        if any(plan.employment.student for plan in plans.values()):
            since = min(since, monday_of(first))
        rows = tx.rows(_work(), account=account_id, ids=user_ids, first=since, last=last + LOOK_AHEAD)
        for user_id, day, clock_in, clock_out, breaks, workspace in rows:
            pieces = (work if workspace_id in (None, workspace) else elsewhere)[user_id].setdefault(day, [])
            pieces += Times(clock_in, clock_out, from_json(breaks)).pieces()
            pieces.sort()
        absences = absences_of(tx, account_id, user_ids)
        when_sick = _worked_when_sick(tx, account_id, absences)
        for user_id, plan in plans.items():
            self[user_id] = Timesheet(
                plan, absences[user_id], first, last, work[user_id], elsewhere[user_id], when_sick[user_id]
            )

    def running_balance(self, user_id: int) -> int | None:
        return self[user_id].running_balance(self.today(user_id), self._worked_by(user_id))

    def running_balance_with(self, user_id: int, more: Mapping[Day, int]) -> int | None:
        """If so many minutes more had been worked on these days."""
        sheet, stored = self[user_id], self._worked_by(user_id)
        when_sick = Counter(sheet.worked_when_sick)
        when_sick.update(more)

        def worked(first: Day, last: Day) -> int:
            return stored(first, last) + sum(minutes for day, minutes in more.items() if first <= day <= last)

        return replace(sheet, worked_when_sick=when_sick).running_balance(self.today(user_id), worked)

    def exceeds_average(self, user_id: int) -> bool:
        return self[user_id].exceeds_average(self.today(user_id), self._worked_by(user_id))

    def today(self, user_id: int) -> Day:
        return self[user_id].plan.day_at(self._tx.now // MINUTE)

    def _worked_by(self, user_id: int) -> Callable[[Day, Day], int]:
        return lambda first, last: self._sums[user_id, first, last]

    @cached_property
    def _sums(self) -> dict[tuple[int, Day, Day], int]:
        """The database adds up the years. Nothing is stored that a late correction could leave stale."""
        spans = [(user, *span) for user, sheet in self.items() for span in sheet.sums_needed(self.today(user))]
        sums = self._tx.rows(_sums(), account=self._account_id, spans=spans)
        return {(user_id, first, last): minutes or 0 for user_id, first, last, minutes in sums}


def _worked_when_sick(
    tx: Transaction, account_id: int, absences: dict[int, list[Absence]]
) -> defaultdict[int, Counter[Day]]:
    spans = [(user, each.first, each.last) for user, own in absences.items() for each in own if each.type == "sick"]
    worked: defaultdict[int, Counter[Day]] = defaultdict(Counter)
    for _, user_id, day, minutes in tx.rows(_work_inside(), account=account_id, spans=spans) if spans else ():
        worked[user_id][day] += minutes
    return worked


@query
def _work_inside() -> ClauseElement:
    """Each entry once, also where spans overlap."""
    entries, spans = time_entries.c, integer_rows("spans", "worker", "first_day", "last_day")
    entry = time_entries.alias().c
    inside = select(entry.id).where(
        entry.user_id == spans.c.worker,
        entry.account_id == ACCOUNT,
        entry.day.between(spans.c.first_day, spans.c.last_day),
    )
    found = select(*entries["id", "user_id", "day", "minutes"])
    return found.join_from(spans, time_entries, among_rows(entries.id, inside.correlate(spans))).distinct()


@query
def _work() -> ClauseElement:
    entries = time_entries.c
    return select(*entries["user_id", "day", "clock_in", "clock_out", "breaks", "workspace_id"]).where(
        among(entries.user_id, "ids"),
        entries.account_id == ACCOUNT,
        entries.day.between(integer("first"), integer("last")),
    )


@query
def _sums() -> ClauseElement:
    entries, spans = time_entries.c, integer_rows("spans", "worker", "first_day", "last_day")
    minutes = select(cast(func.sum(entries.minutes), BigInteger)).where(
        entries.user_id == spans.c.worker,
        entries.account_id == ACCOUNT,
        entries.day.between(spans.c.first_day, spans.c.last_day),
    )
    return select(spans.c.worker, spans.c.first_day, spans.c.last_day, minutes.scalar_subquery().label("minutes"))
