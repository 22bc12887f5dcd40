"""What absences cover and credit."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from kollege.features.time_clock.calculation.days import Day
from kollege.features.time_clock.calculation.plan import HALF, WHOLE, Plan

AbsenceType = Literal["vacation", "sick", "time_off_in_lieu"]

# Whoever falls sick on vacation gets those days back. Time off in lieu earns no credit, so it lowers the balance.
PRECEDENCE: tuple[AbsenceType, ...] = ("sick", "vacation", "time_off_in_lieu")
CREDITED: tuple[AbsenceType, ...] = ("sick", "vacation")


class Absence(NamedTuple):
    first: Day
    last: Day
    type: AbsenceType
    half_day: bool = False

    @property
    def halves(self) -> int:
        return HALF if self.half_day else WHOLE


def within(absences: Sequence[Absence], first: Day, last: Day) -> list[Absence]:
    return [absence for absence in absences if absence.first <= last and first <= absence.last]


def taken_on(plan: Plan, absences: Sequence[Absence], day: Day) -> dict[AbsenceType, int]:
    """The halves of the day that each type covers. Together they never exceed what was owed."""
    taken: dict[AbsenceType, int] = {}
    if covering := within(absences, day, day):
        left = plan.owed(day)[1]
        for absence in sorted(covering, key=lambda absence: PRECEDENCE.index(absence.type)):
            if halves := min(absence.halves, left):
                taken[absence.type] = taken.get(absence.type, 0) + halves
                left -= halves
    return taken


def credit_on(plan: Plan, absences: Sequence[Absence], day: Day) -> int:
    taken = taken_on(plan, absences, day)
    return plan.owed(day)[0] * sum(taken.get(kind, 0) for kind in CREDITED) // WHOLE if taken else 0


def credit_between(plan: Plan, absences: Sequence[Absence], first: Day, last: Day) -> int:
    credit = 0
    for start, end, cluster in _clusters([each for each in within(absences, first, last) if each.type in CREDITED]):
        start, end = max(start, first), min(end, last)
        if len(cluster) == 1 and not cluster[0].half_day:
            credit += plan.target_between(start, end)
        else:
            credit += sum(credit_on(plan, cluster, day) for day in range(start, end + 1))
    return credit


def days_taken(plan: Plan, absences: Sequence[Absence], kind: AbsenceType, first: Day, last: Day) -> float:
    halves = 0
    for start, end, cluster in _clusters(within(absences, first, last)):
        days = range(max(start, first), min(end, last) + 1)
        halves += sum(taken_on(plan, cluster, day).get(kind, 0) for day in days)
    return halves / WHOLE


def clashes(absences: Sequence[Absence], new: Absence) -> bool:
    """Two half days fit on one date, and sickness may fall into another kind of absence."""
    rivals = [each for each in within(absences, new.first, new.last) if (each.type == "sick") == (new.type == "sick")]
    days = range(new.first, new.last + 1)
    return any(sum(absence.halves for absence in within(rivals, day, day)) + new.halves > WHOLE for day in days)


def _clusters(absences: Sequence[Absence]) -> Iterator[tuple[Day, Day, list[Absence]]]:
    """Absences that share days, with the first and last day that they cover."""
    cluster: list[Absence] = []
    end = 0
    for absence in sorted(absences):
        if cluster and absence.first > end:
            yield cluster[0].first, end, cluster
            cluster = []
        cluster.append(absence)
        end = max(end, absence.last)
    if cluster:
        yield cluster[0].first, end, cluster
